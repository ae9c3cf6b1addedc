"""What a study reports, and how it stands up to a kill or damage."""

import json
import sqlite3

import optuna
import pytest
from wordlab.engine.tuning import studies
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.report import Report, Trial, report
from wordlab.engine.tuning.studies import Studies
from wordlab.engine.tuning.sweep import Sweep
from wordlab.engine.workbench.size import Size

from ..conftest import DATA
from .test_tuning import SWEEP


def grid(ice, *values):
    plan = Plan.make(ice, "glove", {}, {"rate": [0.1, 0.2]}, "rank", seeds=2)
    states = ["diverged" if value is None else "complete" for value in values]
    trials = [Trial(n, states[n], value, {"rate": (0.1, 0.2)[n % 2]}, {}, 0) for n, value in enumerate(values)]
    return Report("grid", plan, trials, None, {})


def test_a_grids_best_is_the_best_mean_and_not_the_luckiest_seed(ice):
    assert grid(ice, 1, 4, 9, 5).best.settings == {"rate": 0.2}
    assert grid(ice, 1, 4, None, 5).best.settings == {"rate": 0.2}
    assert grid(ice, None, None).best is None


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


def test_a_search_by_previews_confirms_its_winner_in_full(ice):
    plan, trained = Plan.make(ice, "glove", {"draws": 7000}, {}, "content-rank", preview=Size(3000, 30_000)), []
    study = Studies().open(plan.name, plan, ice)
    Sweep(study, ice, allow=lambda _, models: trained.append(models[0].draws)).run(2)
    assert trained == [6000, 6000, 7000, 7000] and "Trained in full" in report(study).summary()


def test_a_format_4_plan_keeps_the_size_of_its_previews(ice):
    plan = Plan.from_saved(json.loads((DATA / "format-4" / "plan.json").read_text()))
    assert (plan.goal, plan.preview) == ("content-rank", [6000, 12_000_000]) and plan.apply_to_trial(ice, {})[
        1
    ].epochs == 5
