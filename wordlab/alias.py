"""Makes `engine` a second name for `wordlab.engine`, and not a second copy of it.

The app's pages say `from engine import …`, which works because Streamlit puts app.py's folder on the path. Two copies
would each have their own runtime, error class and compiled kernels. Nothing happens here until `engine` is imported
by that name, so a user's own module called `engine` is left alone.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


class _Alias(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("engine.") and find_spec(f"wordlab.{name}") else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"wordlab.{module.__name__}")


def install() -> None:
    sys.modules["engine"] = import_module("wordlab.engine")
    sys.meta_path.insert(0, _Alias())
