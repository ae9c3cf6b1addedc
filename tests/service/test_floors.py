"""The service is a floor of the house: it imports nothing from those above it."""

import ast
from importlib.util import resolve_name

from ..browser import ROOT

ABOVE = {"analysis", "workbench", "tuning", "lessons", "transformer", "api", "cli", "pages"}


def imported_by(path):
    package = ".".join(["wordlab", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{each.name}" for each in node.names)


def test_the_service_imports_nothing_from_above():
    ours = {
        (path.name, name)
        for path in (ROOT / "engine" / "service").rglob("*.py")
        for name in imported_by(path)
        if name.startswith("wordlab.")
    }
    assert ("training.py", "wordlab.engine.training.loop.Trainer") in ours
    assert not [(file, name) for file, name in ours if name.replace(".engine.", ".", 1).split(".")[1] in ABOVE]
