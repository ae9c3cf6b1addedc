"""What students and the teacher may see and do."""

import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models import make_model
from wordlab.engine.reading.source import Source
from wordlab.engine.service.classroom.login import Visitor
from wordlab.engine.service.classroom.quotas import Quotas
from wordlab.engine.service.classroom.room import PRESENT, Classroom
from wordlab.engine.service.classroom.workspace import VISITORS_A_SLOT, ClassWorkspace
from wordlab.engine.service.runtime import runtime
from wordlab.engine.storage import importing
from wordlab.engine.storage.export import exported
from wordlab.engine.storage.request import Request
from wordlab.engine.tuning import background
from wordlab.engine.tuning.plan import Plan
from wordlab.engine.tuning.studies import Studies

from ..conftest import brief, wait_until

LOCK = threading.RLock()
SHORT = make_model("glove", epochs=2, draws=1000, device="cpu")


def workspace(name, **quotas):
    return ClassWorkspace(Visitor(name, name == "teacher"), Classroom(None, Quotas(**quotas), LOCK))


def ids(someone):
    return [run.id for run in someone.runs()[0]]


def test_thirty_identical_requests_cost_one_training_and_stopping_only_leaves(ice, busy):
    students = [workspace(f"s{n}") for n in range(30)]
    with ThreadPoolExecutor(8) as pool:
        started = list(pool.map(lambda student: student.start(ice, [SHORT])[0], students))
    (run,) = runtime.runs()[0]
    assert {each.id for each in started} == {run.id} and runtime.job(run).place == 1
    assert "none of you can pause" in students[0].rights(run).why_not
    assert "You have left this run" in students[0].stop(run)
    students[1].delete(run)
    assert ids(students[0]) == ids(students[1]) == [] and not students[2].rights(run).control
    busy()
    assert runtime.wait(run, 120) and run.status == "finished" and ids(students[2]) == [run.id]


def test_a_room_is_packed_while_many_are_present(busy):
    room = Classroom(None, Quotas())
    ann = ClassWorkspace(Visitor("ann", False), room)
    room.last_seen.update({f"s{n}": time.monotonic() for n in range(VISITORS_A_SLOT)})
    room.last_seen["late"] = time.monotonic() - PRESENT
    assert not ann.is_packed
    room.last_seen["late"] = time.monotonic()
    assert ann.is_packed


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


def test_studies_are_private(ice):
    ann, bob, studies = workspace("ann"), workspace("bob"), Studies()
    plan = Plan.make(ice, "glove", {"epochs": 1, "draws": 100}, {"dim": [2]}, "rank", 1, ann.owner)
    (name,) = background.start(studies, ann, ice, [plan], {})
    background.task_of(studies, name).wait()
    background.delete(studies, bob, name)
    assert (list(background.visible(studies, ann)), background.visible(studies, bob)) == ([name], {})


def test_a_try_is_held_to_the_quotas_and_is_saved_for_its_owner_alone(ice):
    ann = workspace("ann", draws_m=20)
    with pytest.raises(WordlabError, match="million draws"):
        runtime.call(ann.train, Request(ice, make_model("glove", draws=10**8)))
    tried = runtime.call(ann.train, Request(ice, make_model("glove", preset="quick")))
    (saved,) = ann.save([tried])
    assert [run.id for run in ann.runs()[0]] == [saved.id] and not workspace("bob").runs()[0]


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
    with pytest.raises(WordlabError, match="start 2 trainings at once, and the limit is 1"):
        workspace("a", jobs=1).start(ice, [SHORT, make_model("lsa")])
    student = workspace("a", jobs=2)
    first, _ = student.start(ice, [SHORT, make_model("lsa")])
    with pytest.raises(WordlabError, match="the limit is 2"):
        student.start(ice, [make_model("ppmi-svd")])
    student.stop(first)
    wait_until(lambda: runtime.wait(first, 0))
    student.start(ice, [make_model("ppmi-svd")])
    assert len(ids(student)) == 3


def test_the_teachers_delete_only_takes_her_off_a_students_run(ice):
    ann, teacher = workspace("ann"), workspace("teacher")
    (run,) = ann.start(ice, [SHORT])
    assert teacher.start(ice, [SHORT])[0].id == run.id
    assert (teacher.rights(run).others, ann.rights(run).others) == ("1 student", "the teacher")
    assert "also belongs to the teacher" in ann.rights(run).why_not
    teacher.delete(run)
    assert (ids(ann), ids(teacher)) == ([run.id], []) and runtime.wait(run) and run.status == "finished"
    with pytest.raises(WordlabError, match="not yours"):
        teacher.delete_for_everyone(run)  # it is private again


def test_restoring_a_published_joint_run_publishes_it_again_but_training_it_does_not(ice):
    ann, bob, teacher = workspace("ann"), workspace("bob"), workspace("teacher")
    (run,) = teacher.start(ice, [SHORT])
    teacher.share(run, True)
    ann.start(ice, [SHORT])
    assert teacher.rights(run).is_shared_by_me
    teacher.delete(run)
    assert (ids(ann), ids(bob)) == ([run.id], [])
    teacher.restore(run.id)
    assert ids(bob) == [run.id]
    teacher.delete(run)
    assert teacher.start(ice, [SHORT])[0].id == run.id and ids(bob) == [] and runtime.wait(run)


def test_removing_a_run_for_everyone_is_the_teachers_alone_and_can_be_undone(ice):
    ann, bob, teacher = workspace("ann"), workspace("bob"), workspace("teacher")
    (run,) = ann.start(ice, [SHORT])
    ann.share(run, True)
    bob.start(ice, [SHORT])
    for act in (teacher.delete, ann.delete_for_everyone):
        with pytest.raises(WordlabError, match="not yours"):
            act(run)
    assert teacher.rights(run).others == "2 students"
    teacher.delete_for_everyone(run)
    assert ids(ann) == ids(bob) == ids(teacher) == ann.deleted() == []
    run = teacher.restore(run.id)
    assert ann.rights(run).delete and bob.rights(run).delete and not teacher.rights(run).delete


def test_a_students_bin_counts_against_the_disk_quota_until_it_is_emptied(ice):
    student, large = workspace("a", disk_mb=2), make_model("glove", dim=500, epochs=4, draws=100, device="cpu")
    (run,) = student.start(ice, [large])
    runtime.wait(run)
    student.delete(run)
    with pytest.raises(WordlabError, match="empty the bin"):
        student.start(ice, [large])
    student.empty_bin([run.id])
    assert student.disk_bytes() == 0 and runtime.wait(student.start(ice, [large])[0])


@pytest.mark.parametrize("slow", ["import", "delete"])
def test_one_students_slow_work_stalls_nobody_else(ice, monkeypatch, slow):
    ann, bob = workspace("ann"), workspace("bob")
    entered, go_on = threading.Event(), threading.Event()

    def held(usual):
        def call(*arguments):
            entered.set()
            assert go_on.wait(60)
            return usual(*arguments)

        return call

    (run,) = ann.start(ice, [SHORT], paused=True)
    monkeypatch.setattr(importing, "import_vectors", held(importing.import_vectors))
    monkeypatch.setattr(runtime, "end", held(runtime.end))
    with ThreadPoolExecutor(2) as pool:
        file = Source("v", (("v", b"a 1 2\nb 3 4\n"),))
        first = pool.submit(ann.import_file, file) if slow == "import" else pool.submit(ann.delete, run)
        try:
            assert entered.wait(60)
            (other,) = pool.submit(bob.start, ice, [SHORT]).result(30)
        finally:
            go_on.set()
        first.result()
    assert other.id != run.id and runtime.wait(other)
    runtime.end(run)
