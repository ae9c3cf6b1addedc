"""A run's folder: what it keeps, and what writing it costs."""

import shutil

import engine
from engine.corpus import cache
from engine.storage import run as run_module

from ..browser import ROOT
from ..conftest import brief


def test_snapshots_are_bounded(ice):
    run = brief(ice, epochs=80, draws=500)
    assert len(run.history) == 81 and len(list((run.folder / "snapshots").iterdir())) == 32
    assert run.manifest.snapshots[:3] == (0, 1, 2) and run.manifest.snapshots[-1] == 80


def test_a_run_reopens_without_its_file_or_the_cache(tmp_path, home):
    path = shutil.copy(ROOT / "sample_corpora" / "synthetic-ice-steam.txt", tmp_path)
    run = brief(engine.load_corpus(path))
    wanted = engine.ranks(run), engine.ratios(run.corpus, "ice", "steam")
    moved = shutil.move(run.folder, tmp_path / "moved")
    shutil.rmtree(home)
    (tmp_path / "synthetic-ice-steam.txt").unlink()
    run_module._corpora.clear()
    cache._in_memory.clear()
    again = engine.open_run(moved)
    assert (engine.ranks(again), engine.ratios(again.corpus, "ice", "steam")) == wanted


def test_the_history_written_grows_in_step_with_the_epochs(tiny, monkeypatch):
    usual, records = run_module.Manifest.to_json, []
    monkeypatch.setattr(run_module.Manifest, "to_json", lambda m: records.append(len(m.history)) or usual(m))
    run = brief(tiny, epochs=600, draws=10)
    assert len(engine.open_run(run.id).history) == 601
    assert sum(records) < 601 * 601 / 2 / 3  # a third of writing it all after each epoch
    assert sorted((run.folder / "snapshots").iterdir()) == run.files()[1:]


def test_a_run_that_was_opened_long_ago_still_reads_after_another_process_thins_it(ice):
    old = engine.open_run(brief(ice, epochs=30, draws=500).id)
    engine.resume(engine.open_run(old.id), 60, progress=False)
    thinned = next(epoch for epoch in old.manifest.snapshots if not old.snapshot_path("vectors", epoch).exists())
    assert engine.vectors(old, epoch=thinned).shape == engine.vectors(old).shape and old.epoch == 90
