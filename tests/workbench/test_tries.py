import pytest
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.workbench import results, tries
from wordlab.engine.workbench.results import Result, preview
from wordlab.engine.workbench.size import Size
from wordlab.engine.workbench.tries import Try

from wordlab import engine

from ..conftest import wait_until

SIZE = Size(3000, 200_000)


def test_a_preview_trains_content_words_and_ranks_every_window_on_the_same_pairs():
    corpus, size = engine.load_corpus("sotu"), Size(1500, 2_000_000)
    wide, narrow = (
        runtime.call(preview, c, make_model("wordrank"), size) for c in (corpus, corpus.with_options(window=2))
    )
    assert wide.basis == narrow.basis and wide.history[-1]["loss"] != narrow.history[-1]["loss"]
    assert wide.last(tries.RANK) < wide.basis["baselines"]["frequency"][tries.RANK]
    assert len(wide.embedding.words) == 1600 and "taxes" in wide.neighbours("tax", 5) and not wide.neighbours("the", 5)


def test_equal_previews_wait_in_the_queue_and_are_trained_once_even_if_the_first_asker_leaves(ice, busy, monkeypatch):
    placed, place = [], results.place
    monkeypatch.setattr(results, "place", lambda *given: placed.append(1) or place(*given))
    model = make_model("glove", seed=41)
    first = runtime.task(lambda task: preview(task, ice, model, SIZE), "ann")
    wait_until(lambda: first.place == 1)
    others = [runtime.task(lambda task: preview(task, ice, model, SIZE), f"s{n}") for n in range(5)]
    first.stop()
    assert first.wait(30) and not placed
    busy()
    assert all(task.wait(120) for task in others) and len({id(task.result) for task in others}) == len(placed) == 1


@pytest.mark.parametrize(
    ("settings", "failure", "advice"),
    [({"rate": 1e6}, "diverged", "Lower the learning rate"), ({"decay": 1}, "collapsed", "Lower the weight decay")],
)
def test_divergence_and_collapse_are_results(settings, failure, advice):
    found = runtime.call(
        preview, engine.load_corpus("analogies"), make_model("glove", **settings), Size(3000, 2_400_000)
    )
    assert (found.failure, found.last(tries.RANK)) == (failure, None) and advice in found.problem and found.frames


@pytest.mark.parametrize(
    ("settings", "rank", "told"),
    [
        (
            {"rho": "identity"},
            449,
            "Rank transform ρ: log → identity. WordRank's content rank 400 → 449: worse, beyond seed noise (±8).",
        ),
        (
            {"alpha": 3},
            391,
            "Rank scale α: 100 → 3. WordRank's content rank 400 → 391: better, beyond seed noise (±8).",
        ),
        ({"beta": 0}, 392, "Rank offset β: 99 → 0. WordRank's content rank 400 → 392: within seed noise (±8)."),
        ({"decay": 0}, 400, "WordRank's content rank 400 → 400: within seed noise (±8)."),
        ({"epochs": 3}, 400, "A preview cannot judge Epochs: train in full to be sure."),
    ],
)
def test_the_sentence_gives_the_change_its_effect_and_the_noise(ice, settings, rank, told):
    def a_try(rank, **settings):
        models = {"glove": make_model("glove"), "wordrank": make_model("wordrank", **settings)}
        return Try(1, ice, models, {name: Result(m, [{tries.RANK: rank}], {}) for name, m in models.items()}, {})

    found = tries.what_changed(a_try(400), a_try(rank, **settings), {"wordrank": 0.02})
    assert found.endswith(told) and "GloVe" not in found


def test_the_sentence_warns_of_a_shared_setting_only_for_the_model_that_previews_misjudge(ice):
    def a_try(**settings):
        models = {name: make_model(name, **settings) for name in ("glove", "wordrank")}
        return Try(1, ice, models, {name: Result(m, [{tries.RANK: 400}], {}) for name, m in models.items()}, {})

    found = tries.what_changed(a_try(), a_try(decay=0), {})
    assert found.endswith(" A preview cannot judge GloVe's Weight decay λ: train in full to be sure.")


def test_a_range_is_the_previews_of_its_values(ice):
    model = make_model("wordrank", rho="power")
    found = runtime.call(tries.whole_range, ice, [model], "beta", [0.0, 3.0], SIZE)
    assert found == {
        "wordrank": {0: None, 3: runtime.call(preview, ice, model.with_values({"beta": 3}), SIZE).last(tries.RANK)}
    }
