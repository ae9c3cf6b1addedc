import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import numba
import pytest

from wordlab.engine.files import compiled_folder
from wordlab.engine.native import at_once, kernel

from ..browser import ROOT


def test_kernels_defined_at_once_all_use_the_cache_folder(monkeypatch):
    """The first leaves while the second is inside, if the second is let in."""
    usual, seen = numba.config.CACHE_DIR, []
    first_in, second_in, first_out = threading.Event(), threading.Event(), threading.Event()

    def njit(function, **_):
        function()
        seen.append(numba.config.CACHE_DIR)
        return SimpleNamespace()

    def first():
        kernel(lambda: (first_in.set(), second_in.wait(0.2)))
        first_out.set()

    def second():
        first_in.wait()
        kernel(lambda: (second_in.set(), first_out.wait(5)))

    monkeypatch.setattr(numba, "njit", njit)
    monkeypatch.setattr(numba.config, "CACHE_DIR", usual)
    at_once(first, second)
    assert [folder.startswith(str(compiled_folder() / "kernels-")) for folder in seen] == [True, True]
    assert usual == numba.config.CACHE_DIR


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_kernel_file_only_costs_a_compilation(tmp_path, suffix):
    (tmp_path / "double.py").write_text(
        "from wordlab.engine.native import kernel\n@kernel\ndef f(x): return 2 * x\nprint(f(21))"
    )

    def run():
        variables = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}
        return subprocess.run([sys.executable, tmp_path / "double.py"], env=variables, capture_output=True).stdout

    assert run() == b"42\n"
    (path,) = tmp_path.rglob(f"double.*.{suffix}")
    whole = path.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2].ljust(len(whole), b"\0")):
        path.write_bytes(damaged)
        assert run() == b"42\n" and path.read_bytes() != damaged
