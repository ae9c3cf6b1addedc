"""The fused step's SIMD, compiled for a 64-bit Arm processor. It is not run."""

import re

import llvmlite.binding as llvm
import numba
import pytest

from wordlab.engine.native import lanes
from wordlab.engine.training.fused import slopes, step, wordrank_slopes


@pytest.mark.parametrize("name", ["steps", "hinge_slopes", "logistic_slopes", "softmax_slopes", "sgns_slopes"])
def test_a_kernel_compiles_to_neon(name):
    """From the code that numba hands to LLVM, with this machine's own attributes taken off."""
    cached = step.compiled_steps() if name == "steps" else getattr(wordrank_slopes, name, None) or getattr(slopes, name)
    signature = cached.nopython_signatures[0] if name == "steps" else step.SLOPES
    fresh = numba.njit(signature, error_model="numpy")(cached.py_func)  # a cached kernel has no code to inspect
    code = fresh.inspect_llvm(fresh.signatures[0])
    code = code.replace("llvm.x86.atomic.", "counting.")  # numba's reference counts, as the x86 back end left them
    assert f"<{lanes.WIDTH} x float>" in code and "llvm.x86" not in code
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple("arm64-apple-macosx14.0").create_target_machine(cpu="apple-m1", opt=2)
    module = llvm.parse_assembly(re.sub(r'"target-(cpu|features)"="[^"]*"', "", code))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    assembly = machine.emit_assembly(module)
    assert len(re.findall(r"\bf(?:mla|mul|add)\.4s\b", assembly)) >= 8
