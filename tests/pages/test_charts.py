import numpy as np
import pytest

from wordlab import engine, plots
from wordlab.pages.charts.against import against_chart
from wordlab.pages.charts.compare import difference_chart
from wordlab.pages.charts.corpus import count_map
from wordlab.pages.charts.data import chart_rows
from wordlab.pages.charts.look import model_pen, numbered_pens
from wordlab.pages.charts.training import measure_chart
from wordlab.pages.display.tables import as_csv

from ..conftest import brief


@pytest.mark.parametrize(
    ("skipgram", "kind", "span"),
    [
        ([6000, 80, 50], None, pytest.approx((45, 89))),
        ([6000], "log", None),  # its only point
        ([6000, 3000, 50], "log", None),
        ([90, 80, 50], None, None),
    ],
)
def test_an_untrained_models_rank_does_not_flatten_the_curves(skipgram, kind, span):
    runs = [
        (model_pen(name), [{"epoch": epoch, "median": rank} for epoch, rank in enumerate(ranks)])
        for name, ranks in (("glove", [70, 65, 60]), ("skipgram", skipgram))
    ]
    scale = measure_chart(runs, "median", "Median rank").to_dict()["layout"]["yaxis"]
    assert (scale.get("type"), scale.get("range")) == (kind, span)


def test_the_verdicts_two_sides_differ_however_long_their_names():
    title = difference_chart(numbered_pens(["WordRank (sotu-early)", "WordRank (sotu-modern)"]), {}).layout.xaxis.title
    assert "← sotu-early leads" in title.text and "sotu-modern leads →" in title.text


def test_a_charts_data_are_its_figures_and_words_and_are_safe_in_a_spreadsheet():
    line = against_chart([(model_pen("glove"), {"a<b": [1, 2, 6]})], ["a<b"], "Kind", "Rank")
    assert chart_rows(line) == [
        ["series", "Kind", "Rank", "Rank, low", "Rank, high"],
        ["GloVe", "a<b", "3", "1", "6"],
    ]
    counts = chart_rows(count_map(["=1+1", "<b>"], np.array([[0, 2.5], [7, 0]])))  # drawn as logarithms
    assert counts[:3] == [["Context", "Word", "z"], ["=1+1", "=1+1", "0"], ["<b>", "=1+1", "2.5"]]
    assert b'"<b>","\'=1+1","2.5"' in as_csv(counts)


def test_the_data_of_a_chart_of_ratios_are_ratios_and_not_its_bars_lengths(ice):
    _, counted, *_ = chart_rows(plots.ratios(brief(ice), "ice", "steam", ["solid"]))
    assert float(counted[-2]) == pytest.approx(engine.ratios(ice, "ice", "steam", "solid")[0].ratio)
    assert counted[-1] == "solid"
