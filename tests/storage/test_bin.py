"""Deleted runs wait a week in the bin."""

import time

import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import Runtime, runtime
from wordlab.engine.service.workspace import Workspace

from ..conftest import brief, same_bits

DAY = 86_400


def ids(runs):
    return [run.id for run in runs]


def test_a_deleted_run_comes_back_whole_and_takes_disk_meanwhile(ice):
    workspace, run, twin = Workspace(), brief(ice), brief(ice)
    before = workspace.disk_bytes()
    workspace.delete(run)
    assert ids(workspace.runs()[0]) == [twin.id] and ids(each.run for each in workspace.deleted()) == [run.id]
    assert workspace.disk_bytes() >= before
    assert same_bits(workspace.restore(run.id), twin) and workspace.deleted() == []
    assert engine.resume(workspace.run(run.id), 1, progress=False).epoch == 5


def test_acting_on_a_run_that_has_gone_says_so_and_brings_nothing_back(ice):
    workspace, run = Workspace(), brief(ice)
    workspace.delete(run)
    for act in (workspace.delete, lambda r: workspace.rename(r, "x"), lambda r: workspace.resume(r, 1)):
        with pytest.raises(WordlabError, match="has been deleted"):
            act(run)
    assert not run.folder.exists()
    workspace.restore(run.id)
    with pytest.raises(WordlabError, match="no longer in your bin"):
        workspace.restore(run.id)


def test_emptying_removes_only_the_runs_that_were_shown(ice, home):
    workspace, shown, later = Workspace(), brief(ice), brief(ice)
    workspace.delete(shown)
    workspace.delete(later)
    workspace.empty_bin([shown.id])
    assert [path.name for path in (home / "bin").iterdir()] == [later.id]


def test_a_run_goes_for_good_after_a_week(ice, home, monkeypatch):
    workspace, now = Workspace(), time.time()
    workspace.delete(brief(ice))
    monkeypatch.setattr(time, "time", lambda: now + 6.9 * DAY)
    assert [round(each.days_left, 1) for each in workspace.deleted()] == [0.1]
    monkeypatch.setattr(time, "time", lambda: now + 7.1 * DAY)
    assert workspace.deleted() == [] == list((home / "bin").iterdir())


def test_a_run_that_is_deleted_in_training_can_be_restored_and_resumed(ice):
    workspace = Workspace()
    (run,) = workspace.start(ice, [make_model("glove", epochs=4, draws=50_000, device="cpu")], paused=True)
    workspace.delete(run)
    assert workspace.restore(run.id).status == "stopped"
    workspace.resume(run := workspace.run(run.id))
    assert runtime.wait(run) and same_bits(run, brief(ice))


def test_a_run_that_another_program_is_training_is_not_deleted(ice):
    other = Runtime()
    (run,) = other.start(ice, [make_model("glove", device="cpu")], paused=True)
    with pytest.raises(WordlabError, match="still being trained"):
        Workspace().delete(engine.open_run(run.id))
    other.end(run)
    assert ids(Workspace().runs()[0]) == [run.id]


@pytest.mark.parametrize("record", [b"", b"[]", b'{"format": 99}', b'{"format": 1, "deletions": [7]}'])
def test_a_damaged_record_loses_no_run(ice, home, record):
    workspace, run = Workspace(), brief(ice)
    workspace.delete(run)
    (home / "bin" / run.id / "deleted.json").write_bytes(record)
    assert workspace.restore(run.id).epoch == 4
