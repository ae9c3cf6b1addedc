"""Ranks: where each model puts the contexts that really occur."""

from collections.abc import Sequence

import streamlit as st

from engine.analysis import distribution
from engine.analysis.compare import caveats
from engine.analysis.distribution import BANDS
from engine.errors import WordlabError
from engine.models.wordrank import WordRank
from pages.charts import ranks as charts
from pages.charts.look import BASELINES
from pages.widgets import link
from pages.widgets.figure import draw
from pages.widgets.run_picker import Shown, epoch_choice, pick_runs, watched_word
from pages.widgets.tables import side_by_side, table
from pages.widgets.text import caption, friendly, heading, note

LINK_KEYS = ("ranks", "pairs", "band")
PAIRS = {
    "held-out": "Held out: all",
    "seen": "Held out: seen in training",
    "unseen": "Held out: never seen",
    "training": "Training",
}


def show() -> None:
    left, right = st.columns([5, 3], gap="medium")
    everything = pick_runs("This page shows how high each model ranks the contexts that really occur.", left)
    for each in everything:
        if not each.run.model.has_contexts:
            caption(f"{each.label} has no context scores, so it ranks nothing and is left out.")
    if not (runs := [each for each in everything if each.run.model.has_contexts]):
        return
    with right:
        epoch = epoch_choice(runs)
    views = {"all": "Distribution", "word": "One word", "bound": "Bound", "fit": "Fit"}
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        view = link.switch("View", "ranks", views)
    with friendly():
        if view == "all":
            with controls:
                pairs = link.choose(
                    "Pairs", "pairs", PAIRS, "held-out" if runs[0].run.manifest.options.holdout else "training"
                )
                edges = distribution.band_edges(runs[0].run.manifest.vocabulary)
                bands = {
                    band: f"{band.capitalize()}: words {edges[b] + 1:,}–{edges[b + 1]:,}"
                    for b, band in enumerate(BANDS)
                }
                band = link.choose("Words, by frequency", "band", {"all": "All", **bands})
            spread(runs, epoch, pairs, None if band == "all" else band)
        elif view == "word":
            with controls:
                word = watched_word("Word", runs[0].run.corpus)
            one_word(runs, epoch, word)
        else:
            (bounds if view == "bound" else fits)(runs, epoch)


def spread(runs: Sequence[Shown], epoch: int | None, pairs: str, band: str | None) -> None:
    training, corpus = pairs == "training", runs[0].run.corpus
    found = [(e.pen, distribution.ranks_of(e.view(epoch), e.run.corpus, training)["all"]) for e in runs]
    test = distribution.rank_test(corpus, training)
    found += [(BASELINES[name], each["all"]) for name, each in test.baselines.items()]
    series = [
        (pen, part, len(part)) for pen, each in found for part in [distribution.part(each, pairs, band, test.size)]
    ]
    if not (series := [each for each in series if each[2]]):
        raise WordlabError("There are no such pairs here. Choose the training pairs, or train with a held-out share.")
    if differences := caveats([each.run for each in runs]):
        note(
            f"{' '.join(differences)} Each is ranked on its own pairs, and the baselines are the first run's.",
            "warning",
        )
    size, lines = max(each.run.manifest.vocabulary for each in runs), [(pen, ranks) for pen, ranks, _ in series]
    left, right = st.columns(2)
    with left:
        heading("Histogram: more on the left is better")
        draw(charts.histogram(lines, size), "rank-histogram")
    with right:
        heading("Cumulative: higher is better")
        draw(charts.cumulative(lines, size), "rank-cumulative")
    ranked, epochs = len(test.words), ", ".join(f"{e.label} at epoch {e.view(epoch).epoch}" for e in runs)
    sample = "every word" if test.is_exact else f"a fixed sample of {ranked:,} words, weighted to stand for all"
    caption(
        f"{epochs}. Rests on {series[0][2]:,} pairs, of {sample}; each occurrence counts by its window weight. "
        "The grey baselines order contexts with no model at all. Ranking is WordRank's own objective, so this "
        "favours it; the last two columns below favour GloVe."
    )
    records = {each.label: each.run.history[each.view(epoch).epoch] for each in runs}
    rows = []
    for pen, ranks, count in series:
        summary, record = ranks.summary(), records.get(pen.label, {})
        fits = [f"{record[name]:.2f}" if name in record else "–" for name in ("count_fit", "ratio_fit")]
        medians = [
            distribution.part(dict(found)[pen], pairs, name, test.size).summary().get("median") for name in BANDS
        ]
        by_band = " / ".join("–" if median is None else f"{median:,.0f}" for median in medians)
        rows.append(
            [
                pen.label,
                f"{summary['median']:,.0f}",
                f"{summary['mrr']:.3f}",
                f"{summary['hits']:.1%}",
                by_band,
                f"{count:,}",
                *fits,
            ]
        )
    table(
        "ranks",
        [
            "",
            "Median rank",
            "MRR",
            "In the top 10",
            "Median: frequent / middling / rare",
            "Pairs",
            "Fit of log counts",
            "Fit of log ratios",
        ],
        rows,
    )


def one_word(runs: Sequence[Shown], epoch: int | None, word: str) -> None:
    lists = [
        distribution.top_counts(runs[0].run.corpus, word),
        *(distribution.top_contexts(e.view(epoch), word) for e in runs),
    ]
    heading(f"The top contexts of “{word}”")
    rows = [[rank, *row] for rank, row in enumerate(side_by_side(lists, ",.1f"))]
    table("top contexts", ["Rank", "By counts", *(each.label for each in runs)], rows)
    caption("Small figures are training counts X. A 0 is a guess: the model ranks high a pair that it never saw.")


def bounds(runs: Sequence[Shown], epoch: int | None) -> None:
    for at, each in enumerate([each for each in runs if isinstance(each.run.model, WordRank)] or runs[:1]):
        found = distribution.bounds_of(each.view(epoch))
        left, right = st.columns(2)
        with left:
            heading(f"{each.label}: bound against true rank", each.pen.colour)
            draw(charts.bound_chart(each.pen, found), f"bound-{at + 1}")
            caption(f"The bound is never below the rank. {len(found.ranks):,} pairs, drawn by weight.")
        with right:
            heading("Where it gives up")
            draw(charts.pull_chart(each.pen, found), f"weight-{at + 1}")
            caption(
                "A pair's pull on the vectors is scaled by ρ′(ξ). With a concave ρ, badly ranked pairs pull little. "
                f"On {found.pairs:,} training pairs."
            )


def fits(runs: Sequence[Shown], epoch: int | None) -> None:
    fitters = [each for each in runs if each.run.model.predicts_counts] or runs[:1]
    for at, (column, each) in enumerate(zip(st.columns(2) * len(fitters), fitters, strict=False)):
        wanted, fitted = distribution.fitted_counts(each.view(epoch))
        with column:
            heading(f"{each.label}: fitted against true", each.pen.colour)
            target = "log(1 + X)" if getattr(each.run.model, "target", "") == "log1p" else "log X"
            draw(charts.fit_chart(each.pen, wanted, fitted, target), f"fit-{at + 1}")
            caption(f"{len(wanted):,} training pairs, drawn in proportion to their weight in J.")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
