"""What has been finished stays, and what has been removed for good is gone."""

import shutil

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.files import ROOT
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage import run as run_module
from wordlab.engine.storage import snapshots

from ..conftest import brief


class Killed(BaseException):
    pass


def test_training_longer_keeps_each_finished_epoch_exact(ice, monkeypatch):
    monkeypatch.setattr(snapshots, "EARLY_BYTES", 1000)  # as for a real vocabulary: seven snapshots, rounded
    run, finished = brief(ice, epochs=12, draws=5000), {}
    for more in (1, 1, 9):
        finished[run.epoch] = engine.vectors(run)
        engine.resume(run, more, progress=False)
    assert len(run.manifest.snapshots) < run.epoch
    for epoch, vectors in finished.items():
        np.testing.assert_array_equal(engine.vectors(engine.open_run(run.id), epoch=epoch), vectors)


@pytest.mark.parametrize("form", ["word2vec", "run"])
def test_a_text_that_is_damaged_on_disk_is_not_exported_from_memory(ice, tmp_path, form):
    run = brief(ice)
    path = run.folder / "corpus.safetensors"
    path.write_bytes(path.read_bytes()[:-64] + bytes(64))
    with pytest.raises(engine.WordlabError, match="damaged"):
        engine.export(run, tmp_path / "out", form)
    assert not (tmp_path / "out").exists()


def test_emptying_the_bin_takes_a_private_text_out_of_the_cache(ice, home, tmp_path):
    public = brief(ice)
    before = set((home / "cache").iterdir())
    diary = tmp_path / "diary.txt"
    diary.write_text((ROOT / "sample_corpora" / "synthetic-ice-steam.txt").read_text() + "\nmysecret " * 9)
    private = brief(engine.load_corpus(diary))
    assert any(b"mysecret" in path.read_bytes() for path in (home / "cache").iterdir())
    for run in (private, public):
        Workspace().delete(run)
    Workspace().empty_bin([private.id, public.id])
    assert set((home / "cache").iterdir()) == before
    assert not [path for path in home.rglob("*") if path.is_file() and b"mysecret" in path.read_bytes()]


@pytest.mark.parametrize("moment", ["saving", "emptying the bin"])
def test_a_kill_leaves_no_unlisted_arrays(ice, home, monkeypatch, moment):
    def kill(*_, **__):
        raise Killed

    if moment == "emptying the bin":
        Workspace().delete(run := brief(ice))
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(shutil, "rmtree", kill)  # so nothing is cleaned up on the way out
        patched.setattr(run_module.Run, "update", kill)
        brief(ice) if moment == "saving" else Workspace().empty_bin([run.id])
    assert [path for path in home.rglob("*.safetensors") if path.parent.name != "cache"]
    assert runtime.runs() == ([], []) and not Workspace().deleted()
    assert not [path for path in home.rglob("*.safetensors") if path.parent.name != "cache"]


def test_a_folder_that_has_lost_its_manifest_is_named_and_left(ice):
    run = brief(ice)
    (run.folder / "run.json").unlink()
    (problem,) = runtime.runs()[1]
    assert run.id in problem and (run.folder / "corpus.safetensors").exists()
