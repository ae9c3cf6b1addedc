"""With one slot, nobody's work can stall the rest, and the teacher can stop any of it."""

import psutil
import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model, svd
from wordlab.engine.service import queue, training
from wordlab.engine.service.classroom.login import Visitor
from wordlab.engine.service.classroom.quotas import Quotas
from wordlab.engine.service.classroom.room import Classroom
from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.engine.service.machine import Machine
from wordlab.engine.service.runtime import Runtime
from wordlab.engine.storage.request import Request
from wordlab.engine.tuning import background
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.studies import Studies

from ..conftest import same_bits, wait_until

ENDLESS = {"epochs": 10_000, "draws": 2_000_000, "device": "cpu"}
SHORT = make_model("glove", epochs=2, draws=1000, device="cpu")


@pytest.fixture
def room():
    """Gives ann's, bob's and the teacher's workspaces. Nothing is overdue here, so only giving way frees the slot."""
    runtimes = []

    def make(**quotas):
        classroom = Classroom(None, Quotas(draws_m=10**7, **quotas))
        runtimes.append(Runtime(Machine(queue.FairQueue(1), 1, seconds_for=classroom.seconds_for)))
        names = ("ann", "bob", "teacher")
        return [ClassWorkspace(Visitor(name, name == "teacher"), classroom, runtimes[-1]) for name in names]

    training._finished.clear()
    yield make
    for runtime in runtimes:
        for ticket in runtime.machine.queue.tickets():
            ticket.stop("")
        wait_until(lambda runtime=runtime: not runtime.machine.queue.tickets())


def tries(someone, corpus, model):
    return someone.task(lambda task: someone.train(task, Request(corpus, model)))


def start_run(ann, ice):
    (run,) = ann.start(ice, [make_model("wordrank", **ENDLESS)])
    return lambda: run.message


def start_try(ann, ice):
    task = tries(ann, ice, make_model("wordrank", **ENDLESS))
    return lambda: task.error


def start_formula(ann, ice):
    task = tries(ann, ice, make_model("formula", **ENDLESS))
    return lambda: task.error


def start_sweep(ann, ice):
    studies = Studies()
    plan = Plan.make(ice, "glove", ENDLESS, {"dim": [2]}, "rank", 1, ann.owner)
    (name,) = background.start(studies, ann, ice, [plan], {})
    return lambda: background.task_of(studies, name).error


def start_svd(ann, _):
    task = tries(ann, engine.load_corpus("sotu", window=2), make_model("ppmi-svd", dim=1000))
    wait_until(svd_workers)
    return lambda: task.error


def svd_workers():
    children = [each for each in psutil.Process().children() if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in children if "svd_worker" in " ".join(each.cmdline())]


@pytest.mark.parametrize("start", [start_run, start_try, start_formula, start_sweep, start_svd])
def test_a_slider_answers_beside_endless_work_which_the_teacher_can_stop(room, ice, start):
    ann, bob, teacher = room(memory_mb=4000)
    told = start(ann, ice)
    wait_until(lambda: [each for each in teacher.activities() if each.used > 0.5])
    slider = tries(bob, ice, SHORT)
    assert slider.wait(120) and slider.result.status == "finished"
    (endless,) = teacher.activities()
    assert endless.who == ann.name == "Student ANN" and "ice" not in repr(endless).lower()
    for act in (bob.activities, lambda: bob.stop_activity(endless.id)):
        with pytest.raises(WordlabError, match="Only the teacher"):
            act()
    teacher.stop_activity(endless.id)
    assert "The teacher stopped this" in wait_until(told)
    wait_until(lambda: not teacher.activities() and not svd_workers())


@pytest.mark.parametrize("name", ["wordrank", "formula", "ppmi-svd"])
def test_giving_way_changes_no_bit(room, ice, monkeypatch, name):
    ann, bob, _ = room()
    model = make_model(name, dim=5) if name == "ppmi-svd" else make_model(name, epochs=4, draws=50_000, device="cpu")
    alone = tries(bob, ice, model)
    assert alone.wait(120)
    training._finished.clear()
    monkeypatch.setattr(queue, "SLICE", 1e-4)
    monkeypatch.setattr(svd, "LARGE", 0)  # so this is also the worker against the same sum in this process
    ann.start(ice, [make_model("glove", epochs=10_000, draws=1000, device="cpu")])
    interrupted = tries(ann, ice, model)
    assert interrupted.wait(120) and interrupted.waited > 0
    assert interrupted.result is not alone.result and same_bits(interrupted.result, alone.result)


def test_the_quota_counts_time_at_work_and_keeps_a_runs_epochs(room, ice):
    ann, _, teacher = room(time_s=1)
    assert tries(teacher, ice, SHORT).wait(120)  # which loads the kernels
    model = make_model("glove", epochs=10_000, draws=20_000, device="cpu")
    (hers,) = teacher.start(ice, [model.with_values({"seed": 1})])
    (run,) = ann.start(ice, [model])
    tried = tries(ann, ice, model)
    assert tried.wait(120) and "limit on this server" in tried.error
    wait_until(lambda: ann.status(run) == "stopped")
    assert "limit on this server" in run.message and run.epoch >= 0
    wait_until(lambda: teacher.activities()[0].used > 1.5)
    assert teacher.status(hers) == "training"
