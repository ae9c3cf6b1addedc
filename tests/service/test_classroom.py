import gzip
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import engine
from engine.corpus.source import Source
from engine.errors import WordlabError
from engine.models import make_model
from engine.service.classroom.access import Access
from engine.service.classroom.login import TRIES, Login, TooManyTries, Visitor
from engine.service.classroom.quotas import Quotas
from engine.service.classroom.room import Classroom
from engine.service.classroom.workspace import ClassWorkspace
from engine.service.queue import FairQueue
from engine.service.runtime import runtime
from engine.storage.export import exported
from engine.tuning import background
from engine.tuning.plan import Plan
from engine.tuning.studies import Studies

from ..conftest import DATA, brief, wait_until

LOCK = threading.RLock()
SHORT = make_model("glove", epochs=2, draws=1000, device="cpu")


def workspace(name, **quotas):
    return ClassWorkspace(Visitor(name, name == "teacher"), Classroom(None, Quotas(**quotas), LOCK))


def ids(someone):
    return [run.id for run in someone.runs()[0]]


def test_everyones_first_job_goes_before_anyones_second():
    line = FairQueue(1)
    tickets = [line.join(owner) for owner in "aaabbc"]
    assert [line.place(ticket) for ticket in tickets] == [0, 3, 5, 1, 4, 2]
    served = ""
    while tickets:
        (running,) = [ticket for ticket in tickets if ticket.admitted]
        served += running.owner
        tickets.remove(running)
        line.leave(running)
    assert served == "abcaba"


def test_thirty_identical_requests_cost_one_training_and_stopping_only_leaves(ice, busy):
    students = [workspace(f"s{n}") for n in range(30)]
    with ThreadPoolExecutor(8) as pool:
        started = list(pool.map(lambda student: student.start(ice, [SHORT])[0], students))
    (run,) = runtime.runs()[0]
    assert {each.id for each in started} == {run.id} and runtime.job(run).place == 1
    students[0].stop(run)
    students[1].delete(run)
    assert ids(students[0]) == ids(students[1]) == [] and not students[2].rights(run).control
    busy()
    assert runtime.wait(run, 120) and run.status == "finished" and ids(students[2]) == [run.id]


def test_a_paused_run_gives_up_its_slot(ice, busy):
    busy()
    (paused,) = workspace("ann").start(ice, [SHORT], paused=True)
    (other,) = workspace("bob").start(ice, [SHORT])
    assert runtime.wait(other, 120) and runtime.status(paused) == "paused"


def test_runs_are_private_until_shared(ice):
    ann, bob, teacher = workspace("ann"), workspace("bob"), workspace("teacher")
    earlier, (run,) = brief(ice), ann.start(ice, [SHORT])
    runtime.wait(run)
    assert (ids(ann), ids(bob), ids(teacher)) == ([run.id], [], [earlier.id])
    ann.share(run, True)
    teacher.share(earlier, True)
    assert ids(bob) == [run.id, earlier.id]
    for act in (
        bob.delete,
        bob.stop,
        lambda r: bob.rename(r, "x"),
        lambda r: bob.share(r, False),
        lambda r: bob.resume(r, 1),
    ):
        for target in (run, earlier):
            with pytest.raises(WordlabError, match="not yours"):
                act(target)
    ann.delete(run)
    assert ids(bob) == [earlier.id]


def test_joining_takes_nothing_from_whoever_shared_a_run(ice):
    ann, bob, teacher = workspace("ann"), workspace("bob"), workspace("teacher")
    (run,) = ann.start(ice, [SHORT])
    ann.share(run, True)
    assert bob.start(ice, [SHORT])[0].id == run.id and not bob.rights(run).share
    ann.delete(run)
    assert (ids(ann), ids(bob)) == ([], [run.id])
    teacher.start(ice, [SHORT])
    teacher.delete_for_everyone(run)
    assert runtime.runs()[0] == []


def test_a_run_that_is_being_stepped_is_not_joined(ice, busy):
    (run,) = workspace("ann").start(ice, [SHORT], paused=True)
    runtime.job(run).step()
    assert workspace("bob").start(ice, [SHORT])[0].id != run.id


def test_training_longer_counts_against_the_disk_quota(ice):
    student = workspace("a", disk_mb=2)
    (run,) = student.start(ice, [make_model("glove", dim=500, epochs=1, draws=100, device="cpu")])
    runtime.wait(run)
    with pytest.raises(WordlabError, match="Delete some"):
        student.resume(run, 50)


def test_a_student_imports_a_run_from_a_larger_machine(ice):
    run = workspace("a").import_file(Source("r", (("r", exported(brief(ice, threads=2), "run")),)))
    assert ids(workspace("a")) == [run.id]


def test_a_turn_that_was_never_taken_costs_nothing_and_one_worker_holds_one_slot():
    line = FairQueue(2)
    first, second, training = line.join("a", "umap"), line.join("b", "umap"), line.join("c")
    assert (first.admitted, second.admitted, training.admitted) == (True, False, True)
    for _ in range(6):
        line.leave(line.join("d"))
    later = [line.join("e") for _ in range(3)]
    assert line.place(line.join("d")) < line.place(later[1])


def test_studies_are_private(ice):
    ann, bob, studies = workspace("ann"), workspace("bob"), Studies()
    plan = Plan.make(ice, "glove", {"epochs": 1, "draws": 100}, {"dim": [2]}, "rank", 1, ann.owner)
    (name,) = background.start(studies, ann, ice, [plan], {})
    background.task_of(studies, name).wait()
    background.delete(studies, bob, name)
    assert (list(background.visible(studies, ann)), background.visible(studies, bob)) == ([name], {})


def test_quotas(ice, busy):
    with pytest.raises(WordlabError, match="limit of 1 MB"):
        workspace("a", upload_mb=1).admit(Source.from_text("a " * 600_000))
    with pytest.raises(WordlabError, match="more than 1 MiB"):
        engine.load_corpus(workspace("a", upload_mb=1).admit(Source("a", (("a", gzip.compress(b"a " * 600_000)),))))
    for quotas, settings, told in (
        ({"memory_mb": 1}, {"dim": 900}, "of memory"),
        ({"disk_mb": 1}, {"dim": 900}, "Delete some"),
        ({}, {"draws": 10**9}, "million draws"),
        ({}, {"threads": 4}, "one thread"),
    ):
        with pytest.raises(WordlabError, match=told):
            workspace("a", **quotas).start(ice, [make_model("glove", **settings)])
    student = workspace("a", jobs=2)
    first, _ = student.start(ice, [SHORT, make_model("lsa")])
    with pytest.raises(WordlabError, match="the limit is 2"):
        student.start(ice, [make_model("ppmi-svd")])
    student.stop(first)
    wait_until(lambda: runtime.wait(first, 0))
    student.start(ice, [make_model("ppmi-svd")])
    assert len(ids(student)) == 3


def test_a_pass_names_its_holder_and_outlasts_a_restart():
    login = Login("open sesame", "chalk")
    ann, bob, teacher = (login.admit(typed, "here") for typed in (" open sesame ", "open sesame", "chalk"))
    assert Login("open sesame", "other").visitor(ann) == login.visitor(ann) != login.visitor(bob)
    assert login.visitor(teacher).is_teacher and not login.visitor(ann).is_teacher
    assert [login.visitor(bad) for bad in (None, "", "é", ann[:-1], f"{ann[:66]}{teacher[66:]}")] == [None] * 5
    changed = Login("new", "chalk")
    assert changed.visitor(ann) is None and changed.visitor(changed.admit("new", "here", ann)) == login.visitor(ann)


def test_wrong_passphrases_are_rate_limited():
    now = [0.0]
    login = Login("right", "", lambda: now[0])
    for _ in range(TRIES):
        with pytest.raises(WordlabError, match="not the passphrase"):
            login.admit("", "here")
    with pytest.raises(TooManyTries):
        login.admit("right", "here")
    assert login.admit("right", "there")
    now[0] = 61
    assert login.admit("right", "here")


def test_format_1_access_and_passes_still_open(ice, home):
    run = brief(ice)
    shutil.copy(DATA / "format-1" / "access.json", run.folder)
    assert Access.of(run) == Access(frozenset({"teacher"}), "teacher")
    (home / "classroom-key-1").write_bytes(bytes(range(32)))
    shown, holder = (DATA / "format-1" / "pass.txt").read_text().split()
    assert Login("open sesame", "").visitor(shown) == Visitor(holder, False)
