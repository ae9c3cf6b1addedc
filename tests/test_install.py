"""A wheel, and an install from a git address, each used from another directory."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from .browser import ROOT, Server, table, visit
from .conftest import need

SOURCE = [
    "app.py",
    "pyproject.toml",
    "README.md",
    "engine",
    "pages",
    "wordlab",
    "sample_corpora",
    ".streamlit",
]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_installed_copy_trains_and_serves(how, tmp_path, home, page):
    source, elsewhere = tmp_path / "source", tmp_path / "elsewhere"
    for folder in (source, elsewhere):
        folder.mkdir()
    for name in SOURCE:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    if how == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
        (package,) = (source / "dist").iterdir()
    else:
        need(shutil.which("git"), "git")
        (source / ".gitignore").write_text("__pycache__\n")
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test"],
        ):
            run("git", *command, cwd=source)
        package = f"git+{source.as_uri()}"

    # A new environment that borrows our dependencies. A folder named in a .pth file has its own .pth files
    # left unread, so the checkout stays out of sight.
    venv.create(tmp_path / "env")
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, wordlab = (tmp_path / "env" / "bin" / name for name in ("python", "wordlab"))
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--ignore-installed",
        package,
        cwd=elsewhere,
    )
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"wordlab", "borrowed.pth"}
    shutil.rmtree(source)
    assert (site / "wordlab/pages/language/zh.po").exists() and (site / "wordlab/.streamlit/config.toml").exists()
    if how == "git":  # pip has built the same wheel, so one copy is enough to use
        assert "train" in run(wordlab, "--help", cwd=elsewhere)
        return

    variables = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
    told = json.loads(run(wordlab, "train", "analogies", "--model", "glove", "--json", cwd=elsewhere, env=variables))
    script = (
        f"from wordlab import engine; run = engine.open_run({told['id']!r}); "
        "from wordlab import plots; plots.loss(run); "
        "print(engine.__file__, engine.analogy(run, 'man', 'king', 'woman')[0][0])"
    )
    assert run(python, "-c", script, cwd=elsewhere, env=variables).split() == [
        str(site / "wordlab/engine/__init__.py"),
        "queen",
    ]
    with Server(home, command=[wordlab], cwd=elsewhere, NUMBA_CACHE_DIR=variables["NUMBA_CACHE_DIR"]) as server:
        visit(page, f"{server.url}/words")
        assert table(page, "analogy")[0][0].startswith("queen")
        assert not page.get_by_text("Deploy").count()  # so the packaged configuration was found


def test_uv_fetches_no_python_or_streamlit_that_is_newer_than_we_know():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert list(SpecifierSet(project["requires-python"]).filter(["3.11.0", "3.14.9", "3.15.0"])) == ["3.11.0", "3.14.9"]
    (streamlit,) = [each for each in map(Requirement, project["dependencies"]) if each.name == "streamlit"]
    tested = Version(metadata.version("streamlit"))
    assert tested in streamlit.specifier and f"{tested.major}.{tested.minor + 1}" not in streamlit.specifier


def test_uv_installs_the_versions_in_requirements_txt():
    pinned = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert project["tool"]["uv"]["constraint-dependencies"] == pinned and len(pinned) >= 5
