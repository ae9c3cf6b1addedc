"""The engine and the pages are imported under `wordlab` only. A second name would load a second runtime."""

import re
import subprocess
import sys

from .browser import ROOT


def run(script, cwd=ROOT):
    done = subprocess.run([sys.executable, "-c", script], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_nothing_imports_the_engine_by_another_name():
    files = [
        *ROOT.glob("*.py"),
        *(path for name in ("pages", "benchmarks", "tests") for path in (ROOT / name).rglob("*.py")),
    ]
    assert len(files) > 100
    assert not [
        path for path in files if re.search(r"(?m)^ *(from|import) (engine|pages)\b", path.read_text(encoding="utf-8"))
    ]


def test_a_users_own_module_called_engine_is_left_alone(tmp_path):
    (tmp_path / "engine.py").write_text("mine = True")
    assert run("import wordlab.engine.errors, engine; print(engine.mine)", tmp_path) == ["True"]
