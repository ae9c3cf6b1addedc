"""`wordlab doctor`: what a bug report needs. Each part is tried on its own, since any of them may be what is broken."""

import json
import os
import platform
import shutil
import sys
import time
from collections.abc import Callable
from importlib import metadata
from typing import Any

from ..files import compiled_folder, home

_LIBRARIES = ("wordlab", "streamlit", "torch", "numpy", "scipy", "numba", "plotly", "umap-learn", "optuna", "gensim")


def _versions() -> dict[str, str]:
    found = {"python": platform.python_version(), "platform": platform.platform(), "interpreter": sys.executable}
    for name in _LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "not installed"
    return found


def _devices() -> dict[str, str]:
    import psutil

    from ..native import cores
    from ..native.lanes import WIDTH
    from ..training import devices

    memory = psutil.virtual_memory().total / 2**30
    found = {"cpu": f"{platform.machine()}, {cores()} cores, {WIDTH} lanes, {memory:.0f} GiB of memory"}
    if fault := devices.torch_fault():
        return {**found, "failed": fault}
    import torch

    found["cuda"] = devices.unusable_card() or devices.fault("cuda") or f"works: {torch.cuda.get_device_name()}"
    found["mps"] = devices.fault("mps") or "works, but is used only if chosen"
    return found


def _folders() -> dict[str, str]:
    found = {}
    for name, folder in (("data", home()), ("kernels", compiled_folder())):
        there = next(each for each in (folder, *folder.parents) if each.exists())
        state = "writable" if os.access(there, os.W_OK) else "NOT writable"
        found[name] = f"{folder} ({state}, {shutil.disk_usage(there).free / 1e9:.1f} GB free)"
    return found


def _training() -> dict[str, str]:
    from ..corpus.corpus import load_corpus
    from ..models import make_model
    from ..service.runtime import runtime
    from ..service.training import train
    from ..storage.request import Request
    from ..training.placement import describe

    found = {}
    for name in ("glove", "wordrank"):
        began = time.perf_counter()
        fitted = runtime.call(train, Request(load_corpus("ice-steam"), make_model(name, epochs=2, draws=100_000)))
        first, last = fitted.history[0]["loss"], fitted.history[-1]["loss"]
        if not last < first:
            raise ArithmeticError(f"{name}'s loss went from {first:.5g} to {last:.5g}")
        found[name] = (
            f"loss {first:.5g} to {last:.5g} in {time.perf_counter() - began:.1f} s ({describe(fitted.model)})"
        )
    return found


def examine() -> dict[str, dict[str, Any]]:
    """A part that fails has "failed", with the reason."""
    parts: dict[str, Callable[[], dict[str, str]]] = {
        "versions": _versions,
        "devices": _devices,
        "folders": _folders,
        "training": _training,
    }
    found = {}
    for name, look in parts.items():
        try:
            found[name] = look()
        except Exception as error:
            found[name] = {"failed": f"{type(error).__name__}: {error}"}
    return found


def doctor(as_json: bool) -> int:
    found = examine()
    lines = [f"{part}\n" + "".join(f"  {k:12} {v}\n" for k, v in facts.items()) for part, facts in found.items()]
    print(json.dumps(found) if as_json else "\n".join(lines).rstrip())
    return 2 if any("failed" in facts for facts in found.values()) else 0
