"""A run of a user's own model opens anywhere without its code."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from wordlab import engine
from wordlab.engine.errors import WordlabError
from wordlab.engine.models.glove import GloVe
from wordlab.engine.settings import setting
from wordlab.engine.storage.recipe import Recipe, command

from ..conftest import brief, in_process, same_bits


@dataclass(frozen=True, kw_only=True)
class Huber(GloVe):
    name, title = "huber", "Huber <b>loss</b>"
    knee: float = setting(1.0, "Knee", "Where the loss turns from a square to a line.", kind=float, low=0.01, high=10)

    def loss(self, group):
        secret_marker = ((group.score - group.target) ** 2 + self.knee**2).sqrt()
        return secret_marker - self.knee


def small(corpus, model, **settings):
    return brief(corpus, model, epochs=2, draws=2_000, dim=8, threads=1, **settings)


def test_a_class_and_an_instance_train_alike_and_not_as_their_parent(ice):
    by_class, by_instance = small(ice, Huber, knee=0.5), small(ice, Huber(knee=0.5))
    assert same_bits(by_class, by_instance)
    assert not same_bits(by_class, small(ice, "glove", step="torch"))


def test_another_process_reads_all_of_it_and_no_code_is_stored(ice, tmp_path):
    run = small(ice, Huber, knee=0.5)
    assert not [path for path in run.folder.rglob("*.*") if b"secret_marker" in path.read_bytes()]
    (listed,) = in_process("runs")
    assert (listed["model"], listed["settings"]["knee"], listed["epoch"]) == ("huber", 0.5, 2)
    engine.export(run, tmp_path / "run.zip", "run")
    opened = engine.import_file(tmp_path / "run.zip")
    assert not isinstance(opened.model, Huber) and opened.model.title == Huber.title
    assert opened.history == run.history and engine.ranks(opened) == engine.ranks(run)
    np.testing.assert_array_equal(engine.vectors(opened), engine.vectors(run))
    assert not Recipe.of(opened).corpus and command(opened).startswith("#")


def test_only_training_longer_needs_the_class(ice, cli):
    kept, run = small(ice, Huber, knee=0.5), engine.open_run(small(ice, Huber, knee=0.5).id)
    assert "model=TheClass" in cli("resume", run.id, "--epochs", 1, status=2)
    with pytest.raises(WordlabError, match="Give its own class"):
        engine.resume(run, 1, model=GloVe)
    assert engine.open_run(run.id).status == "finished"
    assert same_bits(engine.resume(run, 1, model=Huber, progress=False), engine.resume(kept, 1, progress=False))


def test_a_subclass_that_keeps_its_parents_name_is_not_stored_as_the_parent(ice):
    class Absolute(GloVe):
        def loss(self, group):
            return (group.score - group.target).abs()

    opened = engine.open_run(small(ice, Absolute).id)
    assert not opened.is_built_in
    with pytest.raises(WordlabError, match="does not store its code"):
        engine.resume(opened, 1, progress=False)


@pytest.mark.parametrize("key", ["__class__", "specs", "not a name", "class"])
def test_a_stored_setting_cannot_take_a_methods_place(ice, key):
    path = small(ice, Huber).folder / "run.json"
    saved = json.loads(path.read_text())
    saved["model"][key] = 1
    path.write_text(json.dumps(saved))
    with pytest.raises(WordlabError, match="damaged"):
        engine.open_run(path.parent)
