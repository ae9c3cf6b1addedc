import pytest
from wordlab.pages.charts.compare import difference_chart
from wordlab.pages.charts.look import model_pen, numbered_pens
from wordlab.pages.charts.training import measure_chart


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
