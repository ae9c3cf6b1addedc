"""What runs is the model's `loss`, however it was changed."""

import functools
import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.measures.scored import Scored
from wordlab.engine.models import MODELS, make_model, skipgram, wordrank
from wordlab.engine.models.code import members_digest
from wordlab.engine.models.formula import Formula
from wordlab.engine.training import twins
from wordlab.engine.training.exact import by_definition, exact_loss
from wordlab.engine.training.solvers import weighted_pairs

from ..browser import ROOT
from ..conftest import brief, fit
from ..models.test_objectives import random_vectors

WITH_TWINS = [each for each in MODELS if issubclass(each, engine.GradientModel) and each is not Formula]


def test_the_twins_were_written_for_todays_losses():
    now = {owner: (names, members_digest(owner(), names)) for owner, (names, _) in twins.MIRRORED.items()}
    assert now == twins.MIRRORED
    assert all(twins.mirrored(model()) for model in WITH_TWINS)


@pytest.mark.parametrize("kind", WITH_TWINS)
def test_each_quick_exact_loss_equals_the_models_own(tiny, kind):
    model, words = kind(), np.arange(len(tiny.words))
    pairs = weighted_pairs(model, tiny)[0]
    given = model, Scored(random_vectors(len(words)).scores(words)), pairs, words, pairs
    np.testing.assert_allclose(exact_loss(*given), by_definition(*given), rtol=1e-5, atol=1e-6)


class Higher(engine.GloVe):
    def loss(self, group):
        return (group.score - group.target - 3) ** 2


class Steeper(engine.WordRank):
    def transform(self, x, log2=np.log2):
        return 2 * log2(1 + x)


class Reweighted(engine.GloVe):
    def weights(self, counts):
        return np.sqrt(counts.values).astype(float)


def test_an_overridden_loss_is_the_one_that_trains_and_is_reported(ice):
    run = brief(ice, Higher, decay=0)
    errors = Scored(run.vectors().scores(np.arange(len(ice.words)))).at(ice.counts) - np.log(ice.counts.values)
    assert run.model.step == "torch" and np.median(errors) == pytest.approx(3, abs=0.3)
    assert run.history[-1]["loss"] == pytest.approx(run.model.weights(ice.counts) @ (errors - 3) ** 2, rel=1e-4)


def test_a_twin_stays_only_while_all_that_it_mirrors_does(ice, monkeypatch):
    assert (brief(ice, Steeper).model.step, brief(ice, Reweighted).model.step) == ("torch", "fused")
    monkeypatch.setattr(engine.GloVe, "loss", Higher.loss)
    assert brief(ice, "glove").model.step == "torch"


def test_a_wrapped_loss_is_the_one_that_trains(ice, monkeypatch):
    usual = engine.GloVe.loss

    @functools.wraps(usual)
    def clamped(self, group):
        group.target.clamp_(max=1)
        return usual(self, group)

    monkeypatch.setattr(engine.GloVe, "loss", clamped)
    run = brief(ice, decay=0)
    scores = Scored(run.vectors().scores(np.arange(len(ice.words)))).at(ice.counts)
    assert run.model.step == "torch" and np.median(scores[ice.counts.values > 20]) == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize(
    ("kind", "target", "name", "value"),
    [
        ("glove", engine.GloVe.loss, "__code__", Higher.loss.__code__),  # as IPython's autoreload does
        ("glove", engine.GloVe, "targets", lambda self, values: None),
        ("glove", engine.GloVe, "rival_count", lambda self: 8),
        ("wordrank", wordrank, "LN2", 1.0),
        ("wordrank", engine.WordRank.transform, "__defaults__", (np.log10,)),
        ("wordrank", engine.WordRank, "has_rivals", False),
        ("skipgram", skipgram.SkipGram, "targets", lambda self, values: values),
    ],
)
def test_any_change_to_what_a_twin_assumes_drops_it(monkeypatch, kind, target, name, value):
    assert twins.mirrored(make_model(kind))
    monkeypatch.setattr(target, name, value)
    assert twins.mirrored(make_model(kind)) is None


@pytest.mark.parametrize("settings", [{"solver": "adagrad"}, {"step": "fused"}], ids=str)
def test_asking_for_a_twin_that_does_not_mirror_the_loss_is_refused(ice, settings):
    with pytest.raises(engine.WordlabError, match="Choose the"):
        brief(ice, Higher, **settings)


def test_an_edit_to_the_models_own_file_drops_its_twin(tmp_path):
    for folder in ("engine", "wordlab"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = tmp_path / "engine" / "models" / "glove.py"
    clamped = "group.target.clamp_(max=1)\n        return (group.score"
    path.write_text(path.read_text("utf-8").replace("return (group.score", clamped), "utf-8")
    script = "from wordlab.engine.training.twins import *; print(mirrored(GloVe()), mirrored(WordRank()).name)"
    told = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert told.stdout == "None wordrank\n", told.stderr


@pytest.mark.parametrize("name", ["glove", "wordrank", "sgns"])
def test_the_sampled_solver_ends_near_the_reference_solvers_loss(ice, name):
    sampled, plain = (fit(ice, make_model(name, solver=each, dim=4)).history for each in ("sampled", "reference"))
    assert sampled[0]["loss"] == pytest.approx(plain[0]["loss"])
    assert abs(sampled[-1]["loss"] - plain[-1]["loss"]) < 0.05 * (plain[0]["loss"] - plain[-1]["loss"])


def test_the_reference_solver_refuses_a_large_vocabulary():
    with pytest.raises(engine.WordlabError, match="at most 300 words"):
        brief(engine.load_corpus("sotu", max_vocab=400), "wordrank", solver="reference")


def test_slips_in_a_users_class_are_explained(ice):
    class Unfinished(engine.GradientModel):
        def loss(self, group):
            return group.score

    class Undecorated(engine.GloVe):
        size: int = engine.setting(1, "Size", "")

    @dataclass(frozen=True, kw_only=True)
    class Negative(engine.GloVe):
        def weights(self, counts):
            return -counts.values

    for model, advice in ((Unfinished, "no weights method"), (Undecorated, "@dataclass"), (Negative, "0 or more")):
        with pytest.raises(engine.WordlabError, match=advice):
            brief(ice, model)


def test_the_example_model_is_short_and_races_glove():
    path = ROOT / "examples" / "own_model.py"
    told = subprocess.run([sys.executable, path, "ice-steam"], capture_output=True, text=True)
    ranks = dict(line.split(": content rank ") for line in told.stdout.splitlines())
    assert list(ranks) == ["Absolute", "GloVe"] and int(ranks["Absolute"]) <= 2 * int(ranks["GloVe"]), told.stderr
    assert len(path.read_text().partition("class ")[2].partition("\n\n\n")[0].splitlines()) < 20
