"""Every hand-written slope against autograd, and the sampling that feeds the steps."""

import math
import os
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import engine
from engine.errors import WordlabError
from engine.models import make_model
from engine.models.scored import Scored
from engine.models.wordrank_slopes import RHOS
from engine.native.buckets import Buckets
from engine.native.lanes import WIDTH, padded
from engine.training.fused.solver import FusedSolver
from engine.training.loop import fit
from engine.training.parameters import Parameters
from engine.training.placement import place
from engine.training.published.adagrad import adagrad_steps
from engine.training.published.two_stage import triple_steps
from engine.training.sampling import draw_rivals, set_marks
from engine.training.schedule import Epoch
from engine.training.solvers import make_solver
from engine.training.torch.ranks import ranks_on_device
from engine.training.torch.solver import BatchedSolver
from engine.training.torch.step import Batch, TorchStep, bounded, losses

from ..browser import ROOT
from ..conftest import solver_for
from ..models.test_objectives import random_vectors

OBJECTIVES = [
    *(
        ("wordrank", {"bound": b, "rho": r, "alpha": 3, "beta": 2, "t": 1.3})
        for b, r in product(["hinge", "logistic"], RHOS)
    ),
    ("wordrank", {"alpha": 1, "beta": 0}),
    *((name, {}) for name in ("glove", "skipgram", "squared-error", "log-squares", "capped-weights")),
    ("glove", {"target": "log1p"}),
]


def check_fused_update(corpus, model, pairs, rivals, sides=("words", "contexts")):
    """One row of `pairs` a group, and one row of `rivals` for every four. Rows are several lanes long."""
    random, weights = np.random.default_rng(0), model.weights(corpus.counts)
    biases = model.start_biases(corpus.counts, weights)
    start = random_vectors(len(corpus.words), *(each is not None for each in biases), dim=37)
    solver, p = FusedSolver(model, corpus.counts, weights, start), Parameters.of(start, model.bias_lr_scale())
    pairs, rivals = np.array(pairs), np.array(rivals)[:, : None if model.has_rivals else 0]
    (count, size), before = pairs.shape, p.contexts.copy()
    words, sets = np.arange(count) + 3, np.arange(count) // 4
    importance = random.uniform(0.5, 4, rivals.shape).astype(np.float32)
    own_importance = solver.own_importance = random.uniform(1, 4, len(corpus.words)).astype(np.float32)
    values = random.uniform(0.2, 3, pairs.shape).astype(np.float32)
    targets = values if model.targets(values) is None else model.targets(values)

    rows = map(torch.from_numpy, (p.words, p.contexts, p.lr_scale))
    used = sets[:: math.gcd(count, 4)]
    batch = words, pairs, targets, np.ones(pairs.shape, bool), rivals[used], importance[used], own_importance[pairs]
    TorchStep(model, *rows, solver.scale, solver.max_slope, solver.decay)(Batch(*map(torch.tensor, batch)), 0.1)

    padding = (0, 0), (0, padded(rivals.shape[1]) - rivals.shape[1])
    solver.rivals = replace(solver.rivals, sets=np.pad(rivals, padding).astype(np.int32))
    groups = np.stack([words, size * np.arange(count), np.full(count, size), sets], 1)
    drawn, rates = pairs.ravel().astype(np.int32), np.full(count, 0.1, np.float32)
    given = targets.ravel()[: None if solver.has_targets else 0]
    solver.step(solver.parameters.contexts, groups, drawn, given, np.pad(importance, padding), rates)

    moved = np.abs(p.contexts - before).max(1)
    assert all(moved[each].max() > 1e-3 for each in [*pairs, *rivals[sets]] if len(each))
    for side in sides:
        np.testing.assert_allclose(getattr(solver.parameters, side), getattr(p, side), atol=2e-5, rtol=1e-4)


@pytest.mark.parametrize(("name", "settings"), OBJECTIVES, ids=str)
@pytest.mark.parametrize(
    "guards", [{"decay": 0, "max_slope": 0}, {"decay": 0.1, "max_slope": 0.5}], ids=["plain", "guarded"]
)
def test_the_fused_update_equals_the_torch_steps(ice, name, settings, guards):
    model = place(make_model(name, device="cpu", group=32, **settings, **guards), ice)
    for pairs in (16, 19):
        check_fused_update(ice, model, [range(1, 1 + pairs)], [range(20, 39)])


def test_the_slope_bound_takes_the_same_share_from_pushes_and_pulls():
    slopes = [[5, 1, -2, -2, -2], [2, 2, -3, -1, 0], [1, 0.5, -0.5, -0.5, -0.5], [0, 0, 0, 0, 0]]
    wanted = [[2, 1, -1, -1, -1], [1.5, 1.5, -2, -1, 0], slopes[2], slopes[3]]
    np.testing.assert_allclose(torch.cat(bounded(torch.tensor(slopes), 2, 2), 1), wanted, rtol=1e-6)
    np.testing.assert_array_equal(bounded(torch.tensor(slopes), 0, 2)[1], np.clip(slopes, -2, 2))


@pytest.mark.parametrize(("name", "settings"), [OBJECTIVES[0], OBJECTIVES[4], ("skipgram", {})], ids=str)
def test_the_fused_update_never_makes_a_context_its_own_rival(ice, name, settings):
    model = place(make_model(name, device="cpu", decay=0, max_slope=0, **settings), ice)
    check_fused_update(ice, model, [[5, 6, 7]], [range(4, 12)], ["contexts"])  # the word meets rivals already moved


@pytest.mark.parametrize("name", ["wordrank", "skipgram"])
@pytest.mark.parametrize("count", [2, 4, 7, 8])
def test_the_fused_update_gives_groups_that_share_rivals_their_own_steps(ice, name, count):
    """Words, pairs and the two sets of rivals are all apart, so the order of the steps cannot matter."""
    model = place(make_model(name, device="cpu", decay=0.1), ice)
    check_fused_update(ice, model, np.arange(3 * count).reshape(count, 3), np.arange(24, 40).reshape(2, 8))


@pytest.mark.skipif(WIDTH == 8, reason="this machine runs the other tests on eight lanes")
def test_processors_without_avx_512_take_the_same_steps():
    generic = {"env": {**os.environ, "NUMBA_CPU_NAME": "generic"}, "cwd": ROOT, "capture_output": True, "text": True}
    told = subprocess.run([sys.executable, "-c", "from engine.native.lanes import WIDTH; print(WIDTH)"], **generic)
    assert told.stdout == "8\n"
    told = subprocess.run([sys.executable, "-m", "pytest", __file__, "-k", "fused_update or stage_one"], **generic)
    assert told.returncode == 0, told.stdout


@pytest.mark.parametrize(("bound", "rho"), list(product(["hinge", "logistic"], RHOS)))
def test_stage_one_is_the_gradient_of_one_triples_term(bound, rho):
    model, start = make_model("wordrank", bound=bound, rho=rho, t=1.3), random_vectors(3, dim=37)
    xi = torch.tensor(1.7, dtype=torch.float64, requires_grad=True)
    (pull,) = torch.autograd.grad(model.transform(xi, torch.log2), xi)
    assert model.transform_slope(np.array(1.7)) == pytest.approx(float(pull))
    u, v = (torch.tensor(each, requires_grad=True) for each in (start.word, start.context))
    margin = u[0] @ (v[1] - v[2])
    (0.2 * pull * ((1 - margin).relu() if bound == "hinge" else torch.log2(1 + 2**-margin))).backward()
    p, triple = Parameters.of(start, 0), tuple(np.array([n], np.int32) for n in range(3))
    triple_steps(
        p.words, p.contexts, p.lr_scale, triple, np.float32([0.2 * pull]), np.float32([0]), bound == "logistic"
    )
    assert u.grad.abs().sum() > 0
    np.testing.assert_allclose(p.vectors().word, (u - u.grad).detach(), atol=1e-6)
    np.testing.assert_allclose(p.vectors().context, (v - v.grad).detach(), atol=1e-6)


def test_adagrad_takes_the_gradient_first_and_smaller_steps_later():
    start = random_vectors(2, True, True)
    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in start.pack().items()}
    score = tensors["word"][0] @ tensors["context"][1] + tensors["word_bias"][0] + tensors["context_bias"][1]
    (0.7 / 2 * (score - 3) ** 2).backward()
    p = Parameters.of(start, 1)
    squares, pair = (
        np.ones((2, *p.words.shape), np.float32),
        (np.int32([0]), np.int32([1]), np.float32([3]), np.float32([0.7])),
    )
    adagrad_steps(p.words, p.contexts, p.lr_scale, squares, pair, np.float32([0.05, np.inf, 0]))
    for name, array in p.vectors().pack().items():
        np.testing.assert_allclose(array, (tensors[name] - 0.05 * tensors[name].grad).detach(), atol=1e-6)
    np.testing.assert_allclose(squares[0, 0, :4], 1 + (0.05 * tensors["word"].grad[0]) ** 2, rtol=1e-6)


@pytest.mark.parametrize("bound", ["hinge", "logistic"])
def test_stage_two_makes_the_bound_meet_the_loss(ice, bound):
    settings = {"bound": bound, "alpha": 1, "beta": 0, "epochs": 6, "period": 2, "draws": 5000, "tolerance": 0}
    history = fit(ice, make_model("wordrank", solver="two-stage", **settings)).history
    assert [record["epoch"] for record in history if "bound_before" in record] == [2, 4, 6]
    for record in history:
        assert record.get("bound_before", record["bound"]) > record["loss"]
        assert (record["bound"] == pytest.approx(record["loss"], rel=1e-9)) == ("bound_before" in record)


def test_stage_two_sets_every_xi_across_blocks_and_threads(ice, monkeypatch):
    monkeypatch.setattr("engine.training.published.two_stage._BLOCK", 500)
    solver = solver_for(ice, place(make_model("wordrank", solver="two-stage", draws=5000, threads=2), ice))
    list(solver.run(Epoch(1, 0.1, 0.1, is_last=True)))
    scores = solver.vectors().scores(np.arange(len(ice.words)))[ice.counts.pair_words()].astype(float)
    own = scores[np.arange(len(scores)), ice.counts.contexts]
    np.testing.assert_allclose(
        solver.state["xi"], (np.maximum(0, 1 - own[:, None] + scores).sum(1) - 1 + 99) / 100, rtol=1e-5
    )


def test_the_two_stage_solver_stops_when_j_has_converged(ice):
    run = engine.train(ice, solver="two-stage", epochs=400, period=2, draws=20_000, tolerance=0.01, progress=False)
    assert run.status == "finished" and run.epoch < 400 and "converged" in run.message


@pytest.mark.parametrize("name", ["wordrank", "skipgram"])
def test_the_sampled_gradient_approaches_the_exact_one(name):
    size, random = 600, np.random.default_rng(0)
    model = make_model(name, **({"alpha": 1, "beta": 0} if name == "wordrank" else {}))
    step, scores = TorchStep(model, *[None] * 6), torch.tensor(random.normal(size=size) * 2)
    own = scores.argsort(descending=True)[:64:8]

    def gradient(k):
        rivals = draw_rivals(1 / np.arange(1, size + 1), k, random)
        sets, importance = torch.tensor(rivals.sets[:2000]).long(), torch.tensor(rivals.importance[:2000]).double()
        context = own.expand(len(sets), -1)
        rows = torch.cat([sets, context], 1)
        slopes = step.slopes(
            scores[rows], Batch(None, context, None, torch.ones(context.shape, dtype=torch.bool), sets, importance)
        )
        return torch.zeros(size).double().index_add_(0, rows.flatten(), slopes.flatten()) / len(sets)

    exact = gradient(size)
    errors = [float((gradient(k) - exact).norm() / exact.norm()) for k in (8, 64, 512)]
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0] / 4


@pytest.mark.parametrize(("step", "threads"), [("fused", 1), ("fused", 2), ("torch", 1)])
def test_few_rivals_come_near_the_full_softmaxs_loss(monkeypatch, step, threads):
    """They miss a twentieth of its fall, and over a third if a pair's own worth is left out."""
    monkeypatch.setattr("engine.training.fused.solver._LEAST_PART", 10)
    corpus = engine.load_corpus("analogies")
    settings = {"device": "cpu", "step": step, "threads": threads, "epochs": 40, "draws": 15_000, "decay": 0}
    few, every = (fit(corpus, make_model("skipgram", rivals=k, **settings)).history for k in (8, len(corpus.words)))
    assert few[-1]["loss"] - every[-1]["loss"] < 0.1 * (few[0]["loss"] - every[-1]["loss"])


def test_both_steps_draw_pairs_in_proportion_to_their_weight(ice):
    model, counts = place(make_model("glove", device="cpu", draws=200_000, step="torch"), ice), ice.counts
    weights, start = model.weights(counts), random_vectors(counts.size, True, True)
    deserved = counts.matrix(weights / weights.sum() * 200_000).toarray()
    fused, batched = FusedSolver(model, counts, weights, start), BatchedSolver(model, counts, weights, start)
    marks = set_marks(fused.mass, 200_000, np.random.default_rng(0))
    by_fused, by_torch = np.zeros((2, counts.size, counts.size))
    np.add.at(
        by_fused,
        (np.repeat(np.arange(counts.size), marks.counts), fused.deal(marks, np.zeros(counts.size, np.uint8))[0]),
        1,
    )
    batched.step = lambda batch, _: np.add.at(
        by_torch, (batch.word[:, None].numpy(), batch.context.numpy()), batch.live.numpy()
    )
    list(batched.steps(marks, (0, 0), np.random.default_rng(0)))
    assert np.abs(by_fused - deserved).max() <= 1.001 and np.abs(by_torch - deserved).max() <= 1.001


def test_each_drawn_pair_has_its_own_target_in_rounds_of_any_size(ice, monkeypatch):
    monkeypatch.setattr("engine.training.fused.solver._BLOCK", 700)
    monkeypatch.setattr("engine.training.fused.solver._LEAST_PART", 10)
    model, counts = place(make_model("glove", device="cpu", threads=3), ice), ice.counts
    solver = FusedSolver(model, counts, model.weights(counts), random_vectors(counts.size, True, True))
    table, part_of = counts.matrix(counts.values).toarray(), (np.arange(counts.size) % 3).astype(np.uint8)
    for draws in (1e-9, 5000, 20_000, 300):  # the first round is empty
        drawn, targets, piles = solver.deal(set_marks(solver.mass, draws, np.random.default_rng(0)), part_of)
        word, part = np.divmod(np.repeat(np.arange(piles.size), piles.ravel()), 3)
        assert len(targets) == pytest.approx(draws, abs=counts.size)
        assert (drawn.dtype, targets.dtype) == (np.int32, np.float32)
        np.testing.assert_allclose(targets, np.log(table[word, 3 * drawn + part]), atol=1e-6)


class OnlyOnDevice(TorchDispatchMode):
    """Meta tensors hold no values, so any read by the host raises. This adds: no CPU tensor may join in."""

    def __torch_dispatch__(self, operation, _, args=(), kwargs=None):
        strays = [t for t in tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor) and not t.is_meta]
        assert not strays or operation.overloadpacket.__name__ in ("_to_copy", "lift_fresh"), operation
        return operation(*args, **(kwargs or {}))


def on_meta(corpus, model):
    model = place(replace(model, step="torch", device="cpu", draws=3000), corpus)
    solver = BatchedSolver(
        model, corpus.counts, model.weights(corpus.counts), random_vectors(len(corpus.words)), "meta"
    )
    with OnlyOnDevice():
        return list(solver.run(Epoch(1, 0.1, 0.1)))


@pytest.mark.parametrize(("name", "settings"), OBJECTIVES, ids=str)
def test_an_epoch_stays_on_the_device(ice, name, settings):
    assert on_meta(ice, make_model(name, **settings))[-1] == 1


@pytest.mark.parametrize(
    "slip", [lambda loss: loss * loss.mean().item(), lambda loss: loss * torch.ones(())], ids=["read", "stray"]
)
def test_that_check_catches_a_slip(ice, monkeypatch, slip):
    model = make_model("glove")
    monkeypatch.setattr(type(model), "loss", lambda _, group: slip((group.score - group.target) ** 2))
    with pytest.raises((AssertionError, RuntimeError)):
        on_meta(ice, model)


def test_out_of_memory_halves_the_batch_and_goes_on(ice, monkeypatch):
    usual, room = TorchStep.slopes, [16]

    def slopes(self, score, batch):
        if len(score) > room[0]:
            raise torch.OutOfMemoryError
        return usual(self, score, batch)

    monkeypatch.setattr(TorchStep, "slopes", slopes)
    squeezed, plain = (
        fit(ice, make_model("glove", step="torch", device="cpu", batch=batch, epochs=1, draws=9000))
        for batch in (64, 16)
    )
    np.testing.assert_array_equal(squeezed.vectors.word, plain.vectors.word)
    room[0] = 0
    with pytest.raises(WordlabError, match="ran out of memory"):
        fit(ice, plain.model)


def test_a_compiled_loss_is_used_and_a_failed_compilation_falls_back_to_eager(ice, monkeypatch):
    settings, calls = {"step": "torch", "device": "cpu", "epochs": 1, "draws": 9000}, []
    eager = fit(ice, make_model("wordrank", **settings)).vectors.word
    for compiled in (lambda loss: lambda *given: calls.append(1) or loss(*given), lambda _: lambda *_: 1 / 0):
        monkeypatch.setattr(torch, "compile", lambda loss, **_: compiled(loss))  # noqa: B023
        np.testing.assert_array_equal(fit(ice, make_model("wordrank", compile=True, **settings)).vectors.word, eager)
    assert len(calls) > 2


def test_compiling_for_a_halved_batch_falls_back_to_eager_too(ice, monkeypatch):
    faults = iter([None, torch.OutOfMemoryError, ZeroDivisionError])  # compiles, fills memory, cannot compile again

    def compiled(*given):
        if fault := next(faults):
            raise fault
        return losses(*given)

    monkeypatch.setattr(torch, "compile", lambda _: compiled)
    settings = {"step": "torch", "device": "cpu", "epochs": 1, "draws": 9000}
    squeezed = fit(ice, make_model("glove", batch=32, compile=True, **settings))
    np.testing.assert_array_equal(
        squeezed.vectors.word, fit(ice, make_model("glove", batch=16, **settings)).vectors.word
    )


def test_scored_at_reads_each_pairs_own_score(tiny):
    scores = np.random.default_rng(0).normal(size=(len(tiny.words),) * 2)
    np.testing.assert_array_equal(Scored(scores).at(tiny.counts), scores[tiny.counts.dense() > 0])


def test_ranks_on_a_device_equal_the_hosts(ice):
    """Vectors of small whole numbers, so that there are ties."""
    words, random = np.arange(0, len(ice.words), 3), np.random.default_rng(0)
    u, v = random.integers(-2, 3, (2, len(ice.words), 4)).astype(np.float32)
    scores, pairs = u[words] @ v.T, ice.counts.rows(words)
    np.testing.assert_array_equal(ranks_on_device(torch.tensor(scores), pairs), Scored(scores).ranks(pairs))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("size", [5, 64, 20_001])
def test_buckets_count_and_sum_as_a_sort_does(kind, size):
    """Rows of one value, tiny, tied, huge, with an outlier that the range's sample skips, and with infinities."""
    random = np.random.default_rng(0)
    table = (random.normal(size=(7, size)) * [[0], [1e-40], [1], [1e30], [1], [1], [1]]).astype(kind)
    table[2], table[4, 1], table[5, :4], table[6] = table[2].round(), 1e6, (-np.inf, np.inf, 0.0, -0.0), -np.inf
    levels = np.hstack([table[:, :200].astype(float) + gap for gap in (-1, -1e-12, 0, 1e-12, 1e7)])
    buckets, starts = Buckets.room_for(table).fill(table), np.arange(8) * levels.shape[1]
    counts, sums = (found.reshape(levels.shape) for found in buckets.reaching(starts, levels.ravel(), summed=True))
    for row, ordered in enumerate(np.sort(table).astype(float)):
        below = np.searchsorted(ordered, levels[row])
        np.testing.assert_array_equal(counts[row], size - below)
        if np.isfinite(ordered).all():
            np.testing.assert_allclose(sums[row], np.append(np.cumsum(ordered[::-1])[::-1], 0)[below], rtol=1e-9)


@pytest.mark.parametrize("step", ["fused", "torch"])
def test_start_and_bias_rate_scale_the_first_vectors_and_the_biases_steps(ice, step):
    """At so low a rate the slopes hardly change within the epoch, so each step is in proportion to its own rate."""

    def lengths(**settings):
        asked = make_model("wordrank", step=step, device="cpu", draws=20_000, **settings)
        model = place(asked, ice)
        solver = make_solver(model, ice.counts, model.weights(ice.counts))
        before = solver.vectors()
        list(solver.run(Epoch(1, 1e-4, 1e-4)))
        return np.linalg.norm(before.word), np.linalg.norm(solver.vectors().context_bias - before.context_bias)

    usual = lengths(start=0.1, bias_rate=0.1)
    assert lengths(start=0.4, bias_rate=0.1)[0] == pytest.approx(4 * usual[0], rel=1e-5)
    assert lengths(start=0.1, bias_rate=0.3)[1] == pytest.approx(3 * usual[1], rel=0.05)
