"""Which of torch's devices really work here."""

import shutil
from functools import cache
from pathlib import Path


def may_have_cuda() -> bool:
    """Importing torch takes seconds, so auto asks it only on a machine that shows some sign of a GPU."""
    nodes = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")
    return any(Path(node).exists() for node in nodes) or bool(shutil.which("nvidia-smi"))


def is_present(device: str) -> bool:
    return not fault(device)


@cache
def fault(device: str) -> str:
    """Why the device cannot be used; empty if it can. An old card claims to be available, and fails only at work."""
    if device == "cpu":
        return ""
    import torch

    if not (torch.cuda.is_available() if device == "cuda" else torch.backends.mps.is_available()):
        return f"torch finds no {device} device on this machine."
    try:
        table = torch.ones(4, 4, device=device)
        float((table @ table).sum())
    except RuntimeError as error:
        return f"The {device} device failed a test: {str(error).strip().splitlines()[0].rstrip('.')}."
    return ""
