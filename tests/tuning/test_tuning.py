import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import optuna
import pytest

from wordlab import engine
from wordlab.engine.corpus.split import Share
from wordlab.engine.models import make_model
from wordlab.engine.models.vectors import Vectors
from wordlab.engine.service.workspace import Workspace
from wordlab.engine.training.presets import resolve
from wordlab.engine.tuning import background
from wordlab.engine.tuning.judge import Judge
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.report import importances, report
from wordlab.engine.tuning.studies import Studies, corpus_of, plan_of

from ..browser import ROOT, free_port
from ..conftest import DATA, WORDLAB, brief, need, wait_until

SWEEP = ["sweep", "ice-steam", "--model", "glove", "--set", "epochs=4", "--set", "draws=20000"]


def test_a_sweep_adds_to_its_study_and_tests_its_winner_on_the_final_share(cli, ice):
    first, second = (cli(*SWEEP, "--trials", trials, "--json") for trials in (9, 6))
    assert (first["trials"], second["trials"], first["study"]) == (9, 15, second["study"])
    study = Studies().load(second["study"])
    found = report(study)
    assert second["best"]["value"] == study.best_value <= found.trials[0].value
    assert found.trials[0].settings["x_max"] == 10  # the defaults go first
    winner, usual = (
        brief(ice, preset="quick", draws=20_000, **each).vectors() for each in (second["best"]["settings"], {})
    )
    judge = Judge(ice, "rank", Share.FINAL)
    assert (second["final"]["winner"], second["final"]["defaults"]) == (judge(winner), judge(usual))
    assert judge(winner) != Judge(ice, "rank", Share.HELD_OUT)(winner) == study.best_value
    assert not importances(study) or sum(importances(study).values()) == pytest.approx(1)


def test_a_diverged_trial_is_recorded_and_the_sweep_goes_on(cli):
    told = cli(*SWEEP, "--trials", 3, "--search", "rate=100:1000", "--json")
    assert (told["trials"], told["best"]) == (3, None)
    assert [trial.state for trial in report(Studies().load(told["study"])).trials] == ["diverged"] * 3


def test_a_score_goal_keeps_half_of_the_questions_for_the_winner():
    corpus = engine.load_corpus("sotu")
    seen, final = (Judge(corpus, "SimLex-999", share) for share in (Share.HELD_OUT, Share.FINAL))
    assert len(seen.questions.words) > 200 and not set(seen.questions.words) & set(final.questions.words)
    assert abs(seen(Vectors(np.random.default_rng(0).normal(size=(500, 8))))) < 20


def test_a_budget_in_minutes_is_not_spent_in_the_queue(ice, busy):
    studies = Studies()
    plan = Plan.make(ice, "glove", {"epochs": 1, "draws": 1000}, {}, "rank")
    (name,) = background.start(studies, Workspace(), ice, [plan], {"minutes": 0.01})
    time.sleep(1)
    busy()
    assert background.task_of(studies, name).wait(120) and report(studies.load(name)).spent == 1


def test_a_setting_is_searched_where_it_has_an_effect(ice):
    assert Plan.make(ice, "wordrank", {}, {"t": [0.5, 2]}, "rank").settings["rho"] == "power"
    assert list(Plan.make(ice, "log-squares", {}, {}, "rank").space) == ["rate", "decay"]


def test_workers_must_hold_the_same_corpus(cli):
    cli(*SWEEP, "--trials", 1, "--study", "shared")
    assert "corpus text" in cli("sweep", "analogies", "--model", "glove", "--trials", 1, "--study", "shared", status=2)
    assert "corpus settings" in cli(*SWEEP, "--trials", 1, "--study", "shared", "--window", 3, status=2)


def test_one_setting_at_a_time_can_be_stopped_and_resumed_after_a_restart(ice):
    plan = Plan.make(ice, "wordrank", {"epochs": 3, "draws": 400_000}, {"dim": [2, 8]}, "rank", seeds=2)
    studies = Studies()
    (name,) = background.start(studies, Workspace(), ice, [plan], {})
    wait_until(lambda: any(trial.curve for trial in report(studies.load(name)).trials[1:]))
    background.task_of(studies, name).stop()
    assert background.task_of(studies, name).wait(60) and report(studies.load(name)).spent < 1
    restarted = Studies()
    background.resume(restarted, Workspace(), name)
    assert background.task_of(restarted, name).wait(120)
    by_value = report(restarted.load(name)).by_value()
    assert {dim: sorted(trial.settings["seed"] for trial in trials) for dim, trials in by_value.items()} == {
        2: [0, 1],
        8: [0, 1],
    }
    assert max(trial.value for trial in by_value[8]) < min(trial.value for trial in by_value[2])


def test_a_format_1_study_still_opens(ice):
    studies = Studies()
    study = optuna.create_study(storage=studies.storage, study_name="old")
    study.set_user_attr("plan", json.loads((DATA / "format-1" / "plan.json").read_text()))
    plan = studies.plans()["old"]
    assert plan.apply(corpus_of(plan), {"rate": 0.01})[1].rate == 0.01 and plan.fingerprint == ice.tokens.fingerprint


@pytest.mark.parametrize(
    ("path", "tried", "wanted"),
    [
        ("format-1/wordrank-plan", {}, (120_000, 32, 0.027, 0.05, 0.1)),
        ("format-1/wordrank-plan", {"rho": "inverse-log"}, (120_000, 64, 0.016, 0.05, 0.1)),
        ("format-1/wordrank-plan", {"epochs": 4, "rivals": 8}, (300_000, 8, 0.027, 0.05, 0.1)),
        ("format-2/plan", {}, (96_000, 64, 0.03, 0.3, 0.03)),
    ],
)
def test_a_stored_study_is_joined_by_its_request_and_trains_as_it_did(ice, path, tried, wanted):
    """The wanted values are those of the release that wrote each plan."""
    studies, asked = Studies(), Plan.make(ice, "wordrank", {}, {}, "rank")
    study = optuna.create_study(storage=studies.storage, study_name="ice-steam-wordrank-c03b55")
    study.set_user_attr("plan", json.loads((DATA / f"{path}.json").read_text()))
    plan = plan_of(studies.open(asked.name, asked, ice, must_match=("settings", "space", "goal")))
    model = plan.apply(ice, tried)[1]
    model = resolve(make_model("wordrank", **model.changes()), ice)  # as when a trial is opened as a run
    assert (model.draws, model.rivals, model.rate, model.start, model.bias_rate) == wanted


@pytest.mark.parametrize(
    ("path", "wanted"), [("format-2/skipgram-plan", (0.04, 0.003, 8)), ("format-3/plan", (0.06, 0.016, 3))]
)
def test_a_stored_skipgram_study_keeps_its_formats_rules(ice, monkeypatch, path, wanted):
    monkeypatch.setattr("wordlab.engine.training.presets.FULL_SOFTMAX", 10)
    plan = Plan.from_saved(json.loads((DATA / f"{path}.json").read_text()))
    assert plan.name == Plan.make(ice, "skipgram", {}, {}, "rank").name
    model = resolve(plan.apply(ice, {})[1], ice)
    assert (model.rate, model.decay, model.max_slope) == wanted
    assert plan.apply(ice, {"rate": 0.01})[1].rate == 0.01


@pytest.fixture
def postgres():
    initdb = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)
    need(initdb, "PostgreSQL")
    programs, port, user = (
        Path(initdb).resolve().parent,
        free_port(),
        "postgres" if os.geteuid() == 0 else None,
    )  # it refuses root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "secret").write_text("s3cret/pw")
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(
                [programs / command[0], "-D", f"{folder}/data", *command[1:]],
                user=user,
                cwd=folder,
                check=True,
                stdout=subprocess.DEVNULL,
            )

        run("initdb", "-U", "lab", "-A", "scram-sha-256", "--pwfile", "secret", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        yield f"postgresql://lab:s3cret%2Fpw@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.mark.filterwarnings("ignore:Heartbeat of storage")
def test_a_trial_whose_worker_died_before_its_first_heartbeat_is_retried(tmp_path):
    study = optuna.create_study(storage=Studies(f"sqlite:///{tmp_path / 'studies.db'}", 1).storage)
    study.enqueue_trial({"seed": 7})
    study.ask()
    optuna.storages.fail_stale_trials(study)
    assert [trial.state.name for trial in study.trials] == ["RUNNING"]  # its worker may be about to beat
    wait_until(lambda: optuna.storages.fail_stale_trials(study) or len(study.trials) > 1, 15)
    assert [trial.state.name for trial in study.trials] == ["FAIL", "WAITING"]
    assert study.ask().suggest_int("seed", 0, 1000) == 7


def test_two_workers_finish_one_study_though_one_is_killed(postgres, tmp_path, cli):
    command = [
        "sweep",
        "ice-steam",
        "--model",
        "wordrank",
        "--set",
        "epochs=3",
        "--set",
        "draws=1500000",
        "--study",
        "class",
        "--storage",
        postgres,
        "--heartbeat",
        "3",
        "--json",
    ]

    def worker(name):
        variables = {**os.environ, "WORDLAB_HOME": str(tmp_path / name)}
        return subprocess.Popen(
            [*WORDLAB, *command, "--trials", "10"],
            cwd=ROOT,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    doomed, survivor, studies = worker("one"), worker("two"), Studies(postgres, 3)
    wait_until(lambda: "class" in studies.plans())
    study = studies.load("class")

    def both_are_mid_trial():
        trials = report(study).trials
        early = [trial for trial in trials if trial.state == "running" and len(trial.curve) < 3]
        return len(early) == 2 and any(trial.value for trial in trials) and trials

    before = wait_until(both_are_mid_trial)
    doomed.kill()
    out, err = survivor.communicate(timeout=240)
    assert survivor.returncode == 0 and b"s3cret" not in out + err + doomed.communicate()[1]
    wait_until(
        lambda: optuna.storages.fail_stale_trials(study) or all(t.state != "running" for t in report(study).trials)
    )
    cli(*command, "--trials", 1)
    after = report(study).trials
    assert all(trial in after for trial in before if trial.value)
    (lost,) = [trial for trial in after if trial.state == "failed"]
    (retry,) = [trial for trial in study.trials if trial.system_attrs.get("failed_trial") == lost.number]
    assert retry.state.is_finished() and retry.params.items() >= lost.settings.items()

    for address in (
        postgres.replace("%2Fpw", "-wrong"),
        postgres.replace("postgresql", "nosuch"),
        postgres.replace("/postgres", "x/"),
    ):
        assert "s3cret" not in cli(*SWEEP, "--trials", 1, "--storage", address, status=2)
    assert "s3cret" not in cli(*SWEEP, "--trials", 1, "--storge", postgres, status=2)
