"""What a study reports, and how it stands up to a kill or damage."""

import json
import sqlite3

import optuna
import pytest
from optuna.trial import TrialState

from wordlab import engine
from wordlab.engine.tuning import studies
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.report import report
from wordlab.engine.tuning.studies import Studies, corpus_of
from wordlab.engine.tuning.sweep import Sweep

from ..conftest import DATA, wait_until
from .test_tuning import SWEEP

pytestmark = pytest.mark.filterwarnings("ignore:Heartbeat of storage")  # some tests play a worker by hand


def test_a_sweep_repeats_from_its_seed_even_in_two_parts(cli):
    def tried(study, seed, *parts):
        for trials in parts:
            cli(*SWEEP, "--seed", seed, "--study", study, "--trials", trials)
        return [(trial.settings, trial.value) for trial in report(Studies().load(study)).trials]

    first = tried("a", 3, 8)
    assert first == tried("b", 3, 5, 3) and first[1][0] != tried("c", 4, 2)[1][0]


@pytest.mark.parametrize("direction", ["minimize", "maximize"])
def test_a_kill_as_a_study_is_made_does_not_block_its_name(cli, monkeypatch, direction):
    monkeypatch.setattr(studies, "MAKER_PATIENCE", 0)
    optuna.create_study(storage=Studies().storage, study_name="cut", direction=direction)
    told = cli(*SWEEP, "--study", "cut", "--trials", 2, "--json")
    assert told["best"]["value"] == Studies().load("cut").best_value


@pytest.mark.parametrize("plan", ["{", "{}", json.dumps({"format": 1, "model": 3}), None])
def test_a_damaged_study_is_named(cli, home, plan):
    cli(*SWEEP, "--study", "s", "--trials", 1)
    path = home / "studies" / "studies.db"
    if plan:
        with sqlite3.connect(path) as database:
            database.execute("UPDATE study_user_attributes SET value_json = ? WHERE key = 'plan'", [plan])
    else:
        path.write_bytes(b"not a database" * 1000)
    assert "damaged" in cli(*SWEEP, "--study", "s", "--trials", 1, status=2)


@pytest.mark.parametrize(("goal", "low", "high"), [("content-rank", 1, 40), ("relatedness", 55, 100)])
def test_the_content_goals(cli, goal, low, high):
    told = cli(*SWEEP, "--goal", goal, "--trials", 3, "--json")
    assert low < told["best"]["value"] == Studies().load(told["study"]).best_value < high


def study_of_previews():
    """With one finished trial, and budget left."""
    study = optuna.create_study(storage=Studies().storage, study_name="previews")
    study.set_user_attr("plan", json.loads((DATA / "format-4" / "plan.json").read_text()))
    study.set_user_attr("budget", {"trials": 5})
    trial = study.ask()
    trial.suggest_float("rate", 0.02, 0.02)
    trial.report(9.0, 1)
    study.tell(trial, 7.5)
    return study


def test_a_study_of_previews_opens_whole_and_takes_no_more_trials(cli):
    found = report(study_of_previews())
    assert (found.plan.preview, found.best.value, found.best.curve) == ([6000, 12_000_000], 7.5, {1: 9.0})
    told = cli("sweep", "ice-steam", "--model", "glove", "--study", "previews", "--trials", 1, status=2)
    assert "need a new study" in told and len(Studies().load("previews").trials) == 1


def test_a_format_5_plan_is_found_by_its_request():
    stored = Plan.from_saved(json.loads((DATA / "format-5" / "plan.json").read_text()))
    corpus = engine.load_corpus("ice-steam", fraction=0.5)
    assert stored.name == Plan.make(corpus, "glove", {}, {"dim": [4, 8]}, "content-rank", seeds=2).name
    assert corpus_of(stored).key == corpus.key and stored.format == 5


@pytest.mark.parametrize("epoch", [1, 2], ids=["in an epoch", "after the last"])
def test_a_worker_that_was_taken_for_dead_in_its_sleep_goes_on(ice, monkeypatch, epoch):
    plan = Plan.make(ice, "glove", {"epochs": 2, "draws": 2000}, {"rate": [0.02]}, "rank", seeds=1)
    study, usual = Studies().open("slept", plan, ice), optuna.Trial.report

    def report_and_sleep(trial, value, step):
        usual(trial, value, step)
        if (trial.number, step) == (0, epoch):  # what another worker does meanwhile
            study.tell(0, state=TrialState.FAIL)
            study.enqueue_trial(trial.params)

    monkeypatch.setattr(optuna.Trial, "report", report_and_sleep)
    Sweep(study, ice).run(1)
    assert [trial.state for trial in report(study).trials] == ["failed", "complete"]


def test_a_trial_that_a_restart_cut_short_does_not_run_for_good(ice):
    plan = Plan.make(ice, "glove", {}, {}, "rank")
    study = Studies(heartbeat=1).open("restarted", plan, ice)
    study.ask()
    assert [trial.state for trial in report(study).trials] == ["running"]
    wait_until(lambda: [trial.state for trial in report(study).trials] == ["failed"], 15)
