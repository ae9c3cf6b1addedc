"""`engine` and `wordlab.engine` are one package."""

import subprocess
import sys

import pytest

from .browser import ROOT


def run(script, cwd=ROOT):
    done = subprocess.run([sys.executable, "-c", script], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("names", ["engine, wordlab.engine", "wordlab.engine, engine"])
def test_both_names_give_the_same_modules_in_either_order(names):
    first, second = names.split(", ")
    script = (
        f"import {first}.service.queue as a, {second}.service.queue as b, {names}\n"
        f"from {second}.errors import WordlabError\n"
        f"print(a is b, engine is wordlab.engine, WordlabError is {first}.WordlabError, a.__spec__.name)"
    )
    assert run(script) == ["True", "True", "True", "wordlab.engine.service.queue"]


def test_a_users_own_module_called_engine_is_left_alone(tmp_path):
    (tmp_path / "engine.py").write_text("mine = True")
    assert run("import wordlab.engine.errors, engine; print(engine.mine)", tmp_path) == ["True"]
