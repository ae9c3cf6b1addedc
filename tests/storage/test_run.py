"""A run's folder: what it keeps, and what writing it costs."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine import files
from wordlab.engine.corpus import cache
from wordlab.engine.errors import WordlabError
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.storage import run as run_module
from wordlab.engine.storage import snapshots

from ..browser import ROOT
from ..conftest import brief, same_bits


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


def test_early_snapshots_are_rounded_and_what_was_ever_final_is_exact(ice, monkeypatch, tmp_path):
    exact = engine.resume(brief(ice, dim=50), 2, progress=False)
    monkeypatch.setattr(snapshots, "EARLY_BYTES", 1)
    light = engine.resume(brief(ice, dim=50), 2, progress=False)
    assert same_bits(exact, light)
    np.testing.assert_array_equal(light.vectors(4).word, exact.vectors(4).word)
    for epoch in (0, 1, 5):
        true, kept = exact.vectors(epoch), light.vectors(epoch)
        assert 0 < (np.abs(kept.word - true.word).max(1) / np.abs(true.word).max(1)).max() < 1 / 250
        np.testing.assert_array_equal(kept.context_bias, true.context_bias)
    assert light.snapshot_path("vectors", 1).stat().st_size < exact.snapshot_path("vectors", 1).stat().st_size / 3
    engine.export(light, tmp_path / "run.zip", "run")
    np.testing.assert_array_equal(engine.import_file(tmp_path / "run.zip").vectors(1).word, light.vectors(1).word)


def test_runs_of_one_text_share_its_bytes_and_outlive_each_other(ice, tiny):
    first, second, other = brief(ice), brief(ice.with_options(window=3), "wordrank"), brief(tiny)
    texts = [run.folder / "corpus.safetensors" for run in (first, second, other)]
    assert texts[0].samefile(texts[1]) and not texts[0].samefile(texts[2])
    shared = second.disk_bytes()
    first.delete()
    assert second.disk_bytes() - shared == pytest.approx(texts[1].stat().st_size / 2, abs=1)
    run_module._corpora.clear()
    assert engine.open_run(second.id).corpus.tokens.fingerprint == ice.tokens.fingerprint


@pytest.mark.parametrize("trouble", ["no hard links", "damaged"])
def test_a_text_is_copied_where_it_cannot_be_shared(ice, monkeypatch, trouble):
    first = brief(ice).folder / "corpus.safetensors"
    if trouble == "damaged":
        first.write_bytes(first.read_bytes()[:-9] + b"\xff" * 9)
    else:
        monkeypatch.setattr(Path, "hardlink_to", lambda *_: (_ for _ in ()).throw(OSError("not supported")))
    second = brief(ice)
    run_module._corpora.clear()
    engine.open_run(second.id).check()
    assert not first.samefile(second.folder / "corpus.safetensors")


def hold(monkeypatch, method, name, refusals):
    """As Windows does while another program has the file open. `refusals` says of each try whether it fails."""
    usual, refusals = getattr(Path, method), iter(refusals)

    def held(path, *others, **options):
        if name in (Path(each).name for each in (path, *others)) and next(refusals, False):
            raise PermissionError(13, "Access is denied")
        return usual(path, *others, **options)

    monkeypatch.setattr(Path, method, held)
    monkeypatch.setattr(files, "WAITS", (0.001,) * 3)
    return refusals


def test_a_brief_hold_on_a_runs_files_fails_nothing(ice, monkeypatch):
    tries = [hold(monkeypatch, "replace", "run.json", [True, True, False] * 4)]
    run = brief(ice)
    tries += [hold(monkeypatch, "read_text", "run.json", [True]), hold(monkeypatch, "rename", run.id, [True])]
    assert engine.open_run(run.id).status == "finished"
    Workspace().delete(run)
    assert Workspace().restore(run.id).epoch == 4 and not any(list(each) for each in tries)


def test_a_lasting_hold_is_not_blamed_on_space(ice, monkeypatch):
    hold(monkeypatch, "replace", "vectors-00002.safetensors", [True] * 4)
    with pytest.raises(WordlabError, match="Close any program that holds its files"):
        brief(ice)
    assert engine.resume(Workspace().runs()[0][0], progress=False).epoch == 4
