"""Which of torch's devices really work here, and if one does not, why not and how to mend it."""

import os
import shutil
import warnings
from functools import cache
from pathlib import Path

from ..phrases import phrase, sentences

_REINSTALL = "uv pip install --reinstall-package torch --torch-backend auto -r requirements.txt"
_OTHER_BUILD = phrase(
    "For a torch that suits the card, run `{command}` in the Wordlab folder, and then start with "
    "`uv run --no-sync wordlab`.",
    command=_REINSTALL,
)


def may_have_cuda() -> bool:
    """Importing torch takes seconds, so auto asks it only on a machine that shows some sign of a GPU."""
    return has_nvidia_card() or any(Path(node).exists() for node in ("/dev/kfd", "/dev/dxg"))  # AMD's, and WSL's


def has_nvidia_card() -> bool:
    """By its driver, and unless the user has hidden it."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    return Path("/dev/nvidiactl").exists() or bool(shutil.which("nvidia-smi"))


def is_present(device: str) -> bool:
    return not fault(device)


def trusts_cuda() -> bool:
    """Whether auto may choose it."""
    return may_have_cuda() and is_present("cuda") and not _trial_fault()


def unusable_card() -> str:
    """If there is a card that auto passes over: why, and how to mend it. Otherwise empty.
    On a machine with a card, the first call takes seconds."""
    if not may_have_cuda():
        return ""
    if is_present("cuda"):
        return _trial_fault()
    return fault("cuda") if has_nvidia_card() else ""


@cache
def torch_fault() -> str:
    """Why torch cannot be imported; empty if it can. On Windows, a DLL that does not load raises OSError."""
    try:
        import torch  # noqa: F401
    except Exception as error:
        return phrase(
            "torch cannot be loaded: {error}. Install it again: run `{command}` in the Wordlab folder.",
            error=_first_line(error),
            command=_REINSTALL,
        )
    return ""


@cache
def fault(device: str) -> str:
    """Why the device cannot be used; empty if it can. An old card claims to be available, and fails only at work."""
    if device == "cpu":
        return ""
    if torch_fault():
        return torch_fault()
    import torch

    with warnings.catch_warnings(action="ignore"):  # about an old driver, which we say ourselves
        is_available = torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()
    if not is_available and device == "cuda" and has_nvidia_card():
        if torch.version.cuda is None:
            return sentences(phrase("There is an NVIDIA card, but this torch was built without CUDA."), _OTHER_BUILD)
        problem = phrase(
            "There is an NVIDIA card, but torch cannot reach it. Its driver may be too old for CUDA {version}: "
            "update the driver, or change torch.",
            version=torch.version.cuda,
        )
        return sentences(problem, _OTHER_BUILD)
    if not is_available:
        return phrase("torch finds no {device} device on this machine.", device=device)
    try:
        table = torch.ones(4, 4, device=device)
        float((table @ table).sum())
    except Exception as error:
        problem = phrase("The {device} device failed a test: {error}.", device=device, error=_first_line(error))
        return sentences(problem, _OTHER_BUILD if "no kernel image" in str(error) else "")
    return ""


@cache
def _trial_fault() -> str:
    """Empty if a few real steps on the GPU match the CPU's."""
    from .torch.trial import steps_match

    try:
        if steps_match("cuda"):
            return ""
        problem = phrase("A few trial steps on the GPU did not match the CPU's.")
    except Exception as error:
        problem = phrase("A few trial steps on the GPU failed: {error}.", error=_first_line(error))
    cure = phrase("Update its driver. If that does not help, report it with the output of `wordlab doctor`.")
    return sentences(problem, cure)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
