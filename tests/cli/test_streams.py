"""The command, where its input, output or paths are not what they should be."""

import os
import subprocess
import sys

import pytest

from wordlab.engine.service.runtime import runtime

from ..browser import ROOT
from ..conftest import WORDLAB, need

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these need a POSIX shell")


def shell(line, **variables):
    command = ["bash", "-c", f'set -o pipefail; "$@" {line}', "-", *WORDLAB]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env={**os.environ, **variables})
    assert "Traceback" not in done.stderr and "Exception ignored" not in done.stderr, done.stderr
    return done


def test_training_goes_on_when_its_reader_has_left():
    assert shell("train ice-steam --model glove --device cpu 2>&1 | head -c 10").returncode == 0
    assert [run.status for run in runtime.runs()[0]] == ["finished"]


def test_a_full_device_is_named():
    need(sys.platform != "linux" or os.access("/dev/full", os.W_OK), "/dev/full")
    done = shell("settings glove > /dev/full")
    assert done.returncode == 2 and "Cannot write the result" in done.stderr


def test_a_closed_standard_input_is_named():
    done = shell("counts - <&-")
    assert done.returncode == 2 and "standard input" in done.stderr.lower()


@pytest.mark.parametrize("line", ["--help", "ratio --help", "settings wordrank"])
def test_an_ascii_locale_can_print_everything(line):
    done = shell(line, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.returncode == 0 and len(done.stdout) > 200


@pytest.mark.parametrize(("path", "advice"), [("x" * 300, "over 255 characters"), ("~nouser/x", "not on this machine")])
@pytest.mark.parametrize(
    "command", ["counts {}", "resume {}", "import {}", "scores {}", "train ice-steam --model lsa --out {}"]
)
def test_an_impossible_path_is_named(cli, command, path, advice):
    assert advice in cli(*command.format(path).split(), status=2)
