"""Snapshots that are written past the system's cache."""

import errno
import os
from collections import Counter

import numpy as np
import pytest

from engine import uncached
from engine.tensors import read_arrays, write_arrays

from .conftest import brief

pytestmark = pytest.mark.skipif(not hasattr(os, "O_DIRECT"), reason="this system has no uncached writes")


@pytest.fixture
def direct(monkeypatch):
    """The size of each uncached write that ended well, on a disk that allows them and is never thought slow."""
    sizes, usual = [], uncached._write

    def write(path, pieces, size):
        usual(path, pieces, size)
        sizes.append(size)

    monkeypatch.setattr(uncached, "_write", write)
    monkeypatch.setattr(uncached, "_strikes", Counter())
    monkeypatch.setattr(uncached, "_SLOW", np.inf)
    return sizes


@pytest.fixture(autouse=True)
def any_file_system(tmp_path, monkeypatch):
    """Where the flag is refused, the same code runs without it."""
    try:
        os.close(os.open(tmp_path / "trial", os.O_CREAT | os.O_WRONLY | os.O_DIRECT))
    except OSError:
        monkeypatch.setattr(os, "O_DIRECT", 0)


def floats(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def large():
    return {"word": floats(6000, 100)}


@pytest.mark.parametrize("size", [2**21, 2**21 + 1, 2**21 + 4095, 2**21 + 4096, 2**22 - 1, 2**22, 2**22 + 4097])
def test_pieces_land_end_to_end_whatever_their_lengths(tmp_path, direct, size):
    whole = np.random.default_rng(size).integers(256, size=size, dtype=np.uint8)
    pieces = np.split(whole, [0, 13, 13, 5000, 2**21 - 1, 2**21])
    assert uncached.write_uncached(tmp_path / "file", pieces)
    assert (tmp_path / "file").read_bytes() == whole.tobytes()


def test_the_file_is_the_one_that_safetensors_writes(tmp_path, direct):
    arrays = {"word": floats(4001, 101), "context": floats(101, 4001).T, "word_bias": floats(4001), "none": floats(0)}
    write_arrays(tmp_path / "usual", arrays)
    write_arrays(tmp_path / "uncached", arrays, uncached=True)
    assert direct == [(tmp_path / "usual").stat().st_size]
    assert (tmp_path / "uncached").read_bytes() == (tmp_path / "usual").read_bytes()


@pytest.mark.parametrize("arrays", [{"word": floats(10, 10)}, {**large(), "ids": np.arange(5)}], ids=["small", "ints"])
def test_other_files_go_the_usual_way(tmp_path, direct, arrays):
    write_arrays(tmp_path / "file", arrays, uncached=True)
    np.testing.assert_equal(read_arrays(tmp_path / "file"), arrays)
    assert not direct


def test_a_disk_that_refuses_gets_the_whole_file_and_is_soon_asked_no_more(tmp_path, direct, monkeypatch):
    tries = []

    def refuse(path, pieces, size):
        tries.append(path.write_bytes(b"half" * size))
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(uncached, "_write", refuse)
    for _ in range(4):
        write_arrays(tmp_path / "file", large(), uncached=True)
        np.testing.assert_equal(read_arrays(tmp_path / "file"), large())
    assert len(tries) == 2


def test_only_slow_writes_in_a_row_give_a_disk_up(tmp_path, direct, monkeypatch):
    for is_slow in (True, False, True, True, False, False):
        monkeypatch.setattr(uncached, "_SLOW", 0 if is_slow else np.inf)
        write_arrays(tmp_path / "file", large(), uncached=True)
        np.testing.assert_equal(read_arrays(tmp_path / "file"), large())
    assert len(direct) == 4


def test_a_run_saves_the_same_vectors_either_way(ice, direct, monkeypatch):
    usual = brief(ice, solver="adagrad")
    assert not direct
    monkeypatch.setattr(uncached, "LEAST", 0)
    run = brief(ice, solver="adagrad")
    assert len(direct) == 2 * 5  # vectors and state, at epochs 0 to 4
    np.testing.assert_equal(run.vectors().pack(), usual.vectors().pack())
    np.testing.assert_equal(run.solver_state(), usual.solver_state())
