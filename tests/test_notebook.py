"""The API for notebooks, and the example notebooks."""

import inspect
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from threadpoolctl import threadpool_info, threadpool_limits

from wordlab import engine, plots
from wordlab.engine.models import make_model

from .browser import ROOT
from .conftest import brief, fit, train


def test_a_run_displays_as_a_short_summary(ice):
    assert "GloVe on ice-steam, finished" in repr(brief(ice)) and len(repr(brief(ice))) < 200


def test_counts_and_biases_rebuild_gloves_fit(ice):
    x, run = engine.counts(ice), train(ice)
    assert (
        x.shape == (len(ice.words),) * 2
        and x[ice.index["ice"], ice.index["solid"]] > x[ice.index["ice"], ice.index["gas"]]
    )
    (b, b_tilde), (i, j) = engine.biases(run), (x > 10).nonzero()
    fitted = (engine.vectors(run, "word")[i] * engine.vectors(run, "context")[j]).sum(1) + b[i] + b_tilde[j]
    assert np.abs(fitted - np.log(x[i, j])).mean() < 0.3
    x.data[:] = 0
    assert ice.counts.values.min() > 0


def test_to_gensim_gives_the_same_neighbours(ice):
    pytest.importorskip("gensim.models")
    run = brief(ice)
    assert [w for w, _ in engine.to_gensim(run).most_similar("ice", topn=5)] == list(
        dict(engine.neighbours(run, "ice", 5))
    )


def test_a_sweep_makes_a_table_of_settings_and_scores(ice):
    runs = engine.sweep(ice, "glove", {"window": [2, 5], "dim": [3]}, seeds=2, epochs=2, draws=9000, progress=False)
    found = engine.table([*runs, train(ice, "lsa")])
    assert found[["window", "dim", "seed"]].to_numpy()[:4].tolist() == [[2, 3, 0], [2, 3, 1], [5, 3, 0], [5, 3, 1]]
    assert found["content rank"].iloc[3] == engine.compare(runs[3], runs[0]).a["content rank"]
    assert found["relatedness"].iloc[4] > 0.5 and np.isnan(found["loss"].iloc[4])
    with pytest.raises(engine.WordlabError, match="dim must be"):
        engine.sweep(ice, "glove", {"dim": [3, 0]})


def test_compare_names_the_better_model_and_rarely_one_of_two_seeds():
    corpus = engine.load_corpus("sotu", max_vocab=2000)
    work = {"preset": "quick", "dim": 16, "epochs": 1, "draws": 4_000_000}
    seeds = [train(corpus, "wordrank", seed=seed, **work) for seed in range(7)]
    found = engine.compare(seeds[:2], train(corpus, "glove", **{**work, "draws": 50_000}))
    rank = found.loc["content rank"]
    assert rank.a == np.mean([engine.ranks(run, words="content")["median"] for run in seeds[:2]])
    assert rank.low < rank.difference < rank.high < 0 and rank.verdict == found.verdict["relatedness"] == "a"
    verdicts = [v for at, a in enumerate(seeds) for b in seeds[:at] for v in engine.compare(a, b).verdict]
    assert len(verdicts) >= 21 * 3 and np.mean(np.array(verdicts) != "unclear") < 0.12


def test_training_keeps_blas_to_one_thread_and_then_gives_it_back(ice):
    def threads():
        return {each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]}

    seen = []
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this NumPy's BLAS has no threads to limit")
        fit(ice, make_model("glove", epochs=1, draws=1000), on_epoch=lambda _: seen.append(threads()))
        assert seen == [{1}, {1}] and threads() == {2}


def test_plots_draw_the_runs_own_numbers(ice):
    runs = [brief(ice, name) for name in ("glove", "wordrank")]
    assert list(plots.loss(runs).data[1].y) == [record["loss"] for record in runs[1].history]
    assert (
        plots.curves(runs[0]).data[0].y[-1]
        == plots.ranks(runs).data[4].x[0] - 1
        == runs[0].history[-1]["content_median"]
    )
    bars = plots.ratios(runs, "ice", "steam", ["gas", "solid"])
    assert [trace.name for trace in bars.data] == ["Counted", "Implied by GloVe"]
    assert 10 ** bars.data[0].x[0] == pytest.approx(engine.ratios(ice, "ice", "steam", "solid")[0].ratio)
    assert "<b>ice</b>" in plots.map(runs, find="Ice").data[-1].text


def test_plots_import_no_streamlit():
    script = "import sys; from wordlab import plots, report; print('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stdout.strip() == b"False"


@pytest.mark.parametrize("name", [name for name in engine.__all__ if name.islower() and name != "setting"])
def test_a_public_function_documents_each_of_its_arguments(name):
    function = getattr(engine, name)
    assert [each for each in inspect.signature(function).parameters if f"{each}:" not in function.__doc__] == []


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.ipynb")), ids=lambda path: path.stem)
def test_an_example_notebook_runs(path, tmp_path):
    notebook = nbformat.read(path, 4)
    assert any("Question" in cell.source for cell in notebook.cells) and not any(
        c.get("outputs") for c in notebook.cells
    )
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert any(
        "application/vnd.plotly.v1+json" in out.get("data", {}) for c in notebook.cells for out in c.get("outputs", [])
    )
