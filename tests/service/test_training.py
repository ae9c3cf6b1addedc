"""One request, one key and one result."""

from dataclasses import replace

import pytest

from wordlab import engine
from wordlab.engine.analysis.seeds import seeds_of
from wordlab.engine.models import make_model
from wordlab.engine.service import training
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.training import train
from wordlab.engine.storage.request import Request
from wordlab.engine.storage.trained import Trained

from ..conftest import brief, same_bits, wait_until

SHORT = {"epochs": 2, "draws": 2000, "dim": 4}


@pytest.fixture
def trainings(monkeypatch):
    """A list that gains an item for each training that really runs."""
    begun, run_trainer = [], training.run_trainer
    monkeypatch.setattr(training, "run_trainer", lambda *given: begun.append(1) or run_trainer(*given))
    training._finished.clear()
    return begun


def squares():
    class Mine(engine.GloVe):
        def loss(self, group):
            return (group.score - group.target) ** 2

    return Mine


def absolutes():
    class Mine(engine.GloVe):
        def loss(self, group):
            return (group.score - group.target).abs()

    return Mine


def test_a_saved_run_and_a_result_in_memory_are_one_type_with_one_key(ice):
    request = Request(ice, make_model("glove", **SHORT))
    in_memory, saved = runtime.call(train, request), engine.train(ice, request.model, progress=False)
    assert isinstance(saved, Trained) and same_bits(in_memory, saved)
    assert request.key == in_memory.manifest.request_key() == engine.open_run(saved.id).manifest.request_key()
    assert request.key == Request(ice, request.model.with_values({"rate": saved.model.rate})).key
    others = [
        Request(ice.with_options(window=3), request.model),
        Request(replace(ice, name="another name"), request.model),
        Request(replace(ice, altered_counts=ice.held_out), request.model),
        Request(ice, request.model.with_values({"seed": 1})),
        Request(ice, request.model.with_values({"threads": 2})),
        Request(ice, request.model, longer=(2,)),
    ]
    assert len({each.key for each in [request, *others]}) == 7


def test_equal_requests_wait_in_the_queue_and_are_trained_once_even_if_the_first_asker_leaves(ice, busy, trainings):
    request = Request(ice, make_model("glove", **SHORT))
    first = runtime.task(lambda task: train(task, request), "ann")
    wait_until(lambda: first.place == 1)
    others = [runtime.task(lambda task: train(task, request), f"s{n}") for n in range(5)]
    first.stop()
    assert first.wait(30) and not trainings
    busy()
    assert all(task.wait(120) for task in others)
    assert len({id(task.result) for task in others}) == len(trainings) == 1


def test_a_lessons_result_outlasts_the_server_but_not_an_edit_of_the_loss(ice, trainings, monkeypatch):
    def for_a_lesson():
        training._finished.clear()
        request = Request(ice, make_model("glove", **SHORT), watched=False)
        return runtime.call(lambda task: train(task, request, on_disk=True))

    first, again = for_a_lesson(), for_a_lesson()
    assert len(trainings) == 1 and same_bits(first, again) and again.status == "finished"
    monkeypatch.setattr(engine.GloVe, "loss", absolutes().loss)
    assert not same_bits(first, for_a_lesson())


@pytest.mark.parametrize(
    ("settings", "failure", "advice"),
    [({"rate": 1e6}, "diverged", "Lower the learning rate"), ({"decay": 1, "rate": 0.04}, "collapsed", "weight decay")],
)
def test_a_failure_is_a_result_in_memory_as_on_disk(settings, failure, advice):
    corpus, model = engine.load_corpus("analogies"), make_model("glove", **settings)
    in_memory, saved = runtime.call(train, Request(corpus, model)), engine.train(corpus, model, progress=False)
    assert in_memory.failure == saved.failure == failure and advice in in_memory.message == saved.message


def test_two_classes_of_one_name_are_not_seeds_of_each_other_and_cannot_resume_each_other(ice):
    first, twin, other = (brief(ice, made(), seed=n, **SHORT) for n, made in enumerate([squares, squares, absolutes]))
    opened = [engine.open_run(run.id) for run in (first, twin, other)]
    assert seeds_of(first, [twin, other]) == [first, twin] and seeds_of(opened[0], opened) == opened[:2]
    with pytest.raises(engine.WordlabError, match="code has changed"):
        engine.resume(opened[0], 1, model=absolutes(), progress=False)
    assert engine.open_run(first.id).epoch == 2
    assert engine.resume(opened[0], 1, model=squares(), progress=False).epoch == 3


def test_a_built_in_model_is_not_resumed_with_an_edited_loss(ice, monkeypatch):
    run = brief(ice, **SHORT)
    monkeypatch.setattr(engine.GloVe, "loss", absolutes().loss)
    with pytest.raises(engine.WordlabError, match="code has changed"):
        engine.resume(run, 1, progress=False)


def test_a_loss_that_was_only_rearranged_resumes(ice, monkeypatch):
    run = brief(ice, **SHORT)
    monkeypatch.setattr(engine.GloVe, "loss", lambda _, group: (group.target - group.score).square())
    assert run.has_other_code and engine.resume(run, 1, progress=False).epoch == 3
