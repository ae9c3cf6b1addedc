"""The digest of a model's code."""

import ast
import linecache
import runpy
import sys
from itertools import count

import pytest

from wordlab.engine.models import MODELS
from wordlab.engine.models.code import code_digest

from ..conftest import brief

SOURCE = '''
import functools
from dataclasses import dataclass
import numpy as np
import torch
from wordlab import engine

SHIFT = 1.0
CONFIG = {"power": 2}
TABLE = np.arange(3)
huber = torch.nn.HuberLoss(reduction="none", delta=1.0)
x_max = "not the setting"
seen, calls = [], 0


def helper(error, times=1, *, plus=0):
    return times * error ** CONFIG["power"] + plus


def scaled(by):
    def decorate(method):
        @functools.wraps(method)
        def wrapper(self, group):
            return by * method(self, group)
        return wrapper
    return decorate


class Parent(engine.GloVe):
    @scaled(1)
    def loss(self, group):
        """Shifted."""
        global calls
        calls += 1
        seen.append(self.x_max)
        return helper(group.score - group.target - SHIFT)  # a comment


@dataclass(frozen=True, kw_only=True)
class Mine(Parent):
    title = "Mine"
    MARGIN = 0.5
    plain: float = 3.0
    size: int = engine.setting(1, "Size", "How large.")

    def loss(self, group):
        extra = [huber(group.score, group.target) * self.gain for _ in TABLE]
        return super().loss(group) + self.MARGIN + sum(extra)

    @property
    def gain(self):
        return np.float32(0.25).item()

    def latex(self):
        return "J"
'''
_numbers = count()


def from_file(source, folder):
    path = folder / f"mine{next(_numbers)}.py"
    path.write_text(source)
    return runpy.run_path(str(path))["Mine"]


def from_cell(source, _):
    """As IPython runs one."""
    name, space = f"<cell {next(_numbers)}>", {"__name__": "notebook"}
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    for statement in ast.parse(source).body:
        exec(compile(ast.Module([statement], []), name, "exec"), space)
    return space["Mine"]


def from_prompt(source, _):
    space = {"__name__": "typed"}
    exec("\n" * (1000 + next(_numbers)) + source, space)  # on lines where no file has had this code
    return space["Mine"]


@pytest.mark.parametrize("load", [from_file, from_cell, from_prompt])
@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("# a comment", "# another", False),
        ('"""Shifted."""', '"""Moved."""', False),
        ("helper(group.score - group.target - SHIFT)", "helper((group.score - group.target)   - SHIFT,)", False),
        ('"Size", "How large."', '"Bulk", "How big."', False),
        ('title = "Mine"', 'title = "Yours"', False),
        ('return "J"', 'return "K"', False),
        ('"not the setting"', "5", False),
        ("- SHIFT", "+ SHIFT", True),
        ("calls += 1", "calls += 1; group.target.clamp_(max=1)", True),
        ("by * method", "by + method", True),
        ("@scaled(1)", "@scaled(2)", True),
        ("times=1", "times=2", True),
        ("plus=0", "plus=1", True),
        ("+ plus", "- plus", True),
        ("SHIFT = 1.0", "SHIFT = 2.0", True),
        ('"power": 2', '"power": 4', True),
        ("arange(3)", "arange(4)", True),
        ("delta=1.0", "delta=2.0", True),
        ("MARGIN = 0.5", "MARGIN = 0.6", True),
        ("float = 3.0", "float = 4.0", True),
        ("0.25", "0.75", True),
    ],
)
def test_the_digest_changes_only_with_what_trains(tmp_path, load, old, new, matters):
    assert old in SOURCE
    before, after = (code_digest(load(source, tmp_path)()) for source in (SOURCE, SOURCE.replace(old, new)))
    assert (before != after) == matters


def test_a_file_and_a_cell_agree_and_settings_and_training_change_nothing(tmp_path, ice):
    kind = from_file(SOURCE, tmp_path)
    before = code_digest(kind())
    brief(ice, kind, epochs=1, draws=2000)
    assert before == code_digest(kind(x_max=3, size=2)) == code_digest(from_cell(SOURCE, None)())


def test_it_describes_what_is_loaded_and_not_the_file_as_edited_since(tmp_path):
    source = SOURCE.replace("0.25", "0.125")  # which no other test has loaded
    edited = source.replace("- SHIFT", "+ SHIFT")
    loaded = from_file(source, tmp_path)
    (path,) = tmp_path.glob("mine*.py")
    path.write_text(edited)
    found = code_digest(loaded())
    assert found == code_digest(from_cell("\n" + source, None)()) != code_digest(runpy.run_path(str(path))["Mine"]())


def test_a_helper_in_a_module_of_ones_own_counts_as_it_was_imported(tmp_path, monkeypatch):
    source = SOURCE.replace("import torch", "import torch, own_helpers").replace("0.25", "own_helpers.gain()")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    digests = set()
    for gain in ("1", "22"):
        (tmp_path / "own_helpers.py").write_text(f"def gain():\n    return {gain}\n")
        kind = from_file(source, tmp_path)
        (tmp_path / "own_helpers.py").write_text("def gain():\n    return 333\n")
        digests.add(code_digest(kind()))
        del sys.modules["own_helpers"]
    assert len(digests) == 2


def test_every_built_in_model_has_a_digest_of_its_own():
    assert len({code_digest(kind()) for kind in MODELS}) == len(MODELS)
