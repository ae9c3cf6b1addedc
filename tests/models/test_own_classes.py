"""A user's class trains as it is written, and can harm no other training."""

from dataclasses import dataclass

import numpy as np
import pytest
import torch

from wordlab import engine
from wordlab.engine.models.ppmi_svd import PpmiSvd
from wordlab.engine.models.stepping_stones import LogSquares

from ..conftest import brief, same_bits


class Bare(engine.GloVe):
    x_max = 100


class Annotated(engine.GloVe):
    x_max: float = 100


@dataclass(frozen=True, kw_only=True)
class Decorated(engine.GloVe):
    x_max = 100


@dataclass(frozen=True, kw_only=True)
class Child(Bare):
    size: int = engine.setting(1, "Size", "")


class Cap:
    x_max = 100


class Mixed(Cap, engine.GloVe):
    pass


@pytest.mark.parametrize("kind", [Bare, Annotated, Decorated, Child, Mixed])
def test_a_setting_trains_saves_and_resumes_as_it_is_written(ice, kind):
    run, wanted = brief(ice, kind), brief(ice, x_max=100)
    assert same_bits(run, wanted) and kind.specs()["x_max"].default == 100
    reopened = engine.open_run(run.folder)
    assert reopened.model.values()["x_max"] == 100
    assert same_bits(engine.resume(reopened, 1, progress=False, model=kind), engine.resume(wanted, 1, progress=False))


def test_a_value_that_is_given_still_wins_even_if_it_is_the_parents_default(ice):
    run = brief(ice, Bare, x_max=10)
    assert same_bits(run, brief(ice)) and run.manifest.asked["x_max"] == 10


def test_any_inherited_field_can_be_overridden_and_is_checked(ice):
    class Other(LogSquares):
        dim = 3
        rate = 0.003
        bias = True  # which its parent had fixed

    class Wrong(engine.GloVe):
        target = "sqrt"

    run = brief(ice, Other)
    assert same_bits(run, brief(ice, weight="total", dim=3, rate=0.003))
    assert Other(dim="auto").dim is None
    with pytest.raises(engine.WordlabError, match="target must be one of"):
        brief(ice, Wrong)


class InPlace(engine.GloVe):
    def weights(self, counts):
        torch.from_numpy(counts.values).sqrt_()
        return np.minimum(counts.values, 3, out=counts.values)

    def targets(self, values):
        return np.log(values, out=values)


class OnCopies(engine.GloVe):
    def weights(self, counts):
        return np.minimum(torch.tensor(counts.values).sqrt().numpy(), 3)


@pytest.mark.filterwarnings("error:The given NumPy array is not writable")
@pytest.mark.parametrize("way", [{}, {"step": "torch"}, {"solver": "adagrad"}, {"solver": "reference"}], ids=str)
def test_weights_and_targets_may_work_in_place(ice, way):
    before = ice.counts.values.copy()
    assert same_bits(brief(ice, InPlace, epochs=1, **way), brief(ice, OnCopies, epochs=1, **way))
    np.testing.assert_array_equal(ice.counts.values, before)


def by_numpy(counts):
    counts.values[:] = 1


def by_torch(counts):
    torch.from_numpy(counts.values).add_(1)


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")
@pytest.mark.parametrize("method", ["pairs", "scale", "start_biases", "rival_weights", "fit"])
def test_no_other_method_can_change_the_counts(ice, method):
    parent = PpmiSvd if method == "fit" else engine.GloVe
    before = ice.counts.values.copy()

    def train_one_that_writes(write):
        def writes(self, given, *rest):
            write(getattr(given, "counts", given))
            return getattr(parent, method)(self, given, *rest)

        short = {} if method == "fit" else {"epochs": 1, "draws": 2000}
        engine.train(ice, type("Writer", (parent,), {method: writes}), progress=False, **short)

    with pytest.raises(engine.WordlabError, match="Change a copy"):
        train_one_that_writes(by_numpy)
    train_one_that_writes(by_torch)
    np.testing.assert_array_equal(ice.counts.values, before)
