"""Ranks: where each model puts the contexts that really occur."""

from collections.abc import Mapping, Sequence

import streamlit as st
from wordlab.engine.analysis import distribution
from wordlab.engine.analysis.compare import caveats
from wordlab.engine.analysis.distribution import BANDS
from wordlab.engine.analysis.figures import FITS, SharedTest
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.content import n_common
from wordlab.engine.measures.rank_test import Words
from wordlab.engine.measures.ranks import Ranks
from wordlab.engine.models.wordrank import WordRank
from wordlab.pages.charts import ranks as charts
from wordlab.pages.charts.look import BASELINES, Pen
from wordlab.pages.widgets import link
from wordlab.pages.widgets.figure import draw
from wordlab.pages.widgets.run_picker import Shown, by_test, epoch_choice, watched_word
from wordlab.pages.widgets.tables import Cell, side_by_side, table
from wordlab.pages.widgets.text import caption, friendly, heading, lead, note
from wordlab.pages.workbench.on_show import pick_runs

LINK_KEYS = ("ranks", "pairs", "band", "words")
PAIRS = {
    "held-out": "Held out: all",
    "seen": "Held out: seen in training",
    "unseen": "Held out: never seen",
    "training": "Training",
}


WORDS = {"content": "Content words", "all": "All pairs"}


def show() -> None:
    left, right = st.columns([5, 3], gap="medium")
    everything = pick_runs("This page shows how high each model ranks the contexts that really occur.", left)
    for each in everything:
        if not each.run.model.has_contexts:
            caption(f"{each.label} has no context scores, so it ranks nothing and is left out.")
        elif each.run.failure:
            note(f"{each.label} has no result, and is left out. {each.run.message}", "warning")
    if not (runs := [each for each in everything if each.run.model.has_contexts and not each.run.failure]):
        return
    with right:
        epoch = epoch_choice(runs)
    views = {"all": "Distribution", "word": "One word", "bound": "Bound", "fit": "Fit"}
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        view = link.switch("View", "ranks", views)
        words: Words = link.switch("Words", "words", WORDS) if view in ("all", "word") else "all"
    size = len(by_test(runs, everything)[0][0].corpus.words)
    skip = n_common(size) if words == "content" else 0
    with friendly():
        if view == "all":
            with controls:
                usual = "held-out" if any(each.run.manifest.options.holdout for each in runs) else "training"
                pairs = link.choose("Pairs", "pairs", PAIRS, usual)
                edges = distribution.band_edges(size, skip)
                bands = {
                    band: f"{band.capitalize()}: words {edges[b] + 1:,}–{edges[b + 1]:,}"
                    for b, band in enumerate(BANDS)
                }
                band = link.choose("Words, by frequency", "band", {"all": "All", **bands})
            tests = by_test(runs, everything)
            if len(tests) > 1:
                note("These runs cannot all answer the same questions, so each group has charts of its own.")
            for number, (shared, takers) in enumerate(tests):
                if len(tests) > 1:
                    heading(f"On {shared.title}")
                with friendly():
                    spread(shared, takers, epoch, words, pairs, band, f"-{number + 1}" if number else "")
        elif view == "word":
            with controls:
                word = watched_word("Word", runs[0].run.corpus)
            one_word(runs, epoch, word, skip)
        else:
            (bounds if view == "bound" else fits)(runs, epoch)


def spread(
    shared: SharedTest, runs: Sequence[Shown], epoch: int | None, words: Words, pairs: str, band: str, suffix: str
) -> None:
    """`suffix` keeps the names of one test's figures apart from another's."""
    training = pairs == "training"
    test = distribution.rank_test(shared.corpus, training)
    found = {each.pen: distribution.ranks_of(each.view(epoch), shared.corpus, training)[words] for each in runs}
    found |= {BASELINES[name]: each[words] for name, each in test.baselines.items()}
    skip = test.skip if words == "content" else 0

    def series(pairs: str, band: str) -> dict[Pen, Ranks]:
        chosen = None if band == "all" else band
        parts = {pen: distribution.part(each, pairs, chosen, test.size, skip) for pen, each in found.items()}
        return {pen: part for pen, part in parts.items() if len(part)}

    if not (chosen := series(pairs, band)):
        raise WordlabError("There are no such pairs here. Choose the training pairs, or train with a held-out share.")
    unseen = series("unseen", band) if pairs == "held-out" else {}
    lead(f"Median rank, best first: {standing(chosen)}." + (f" On unseen pairs: {standing(unseen)}." if unseen else ""))
    left, right = st.columns(2)
    with left:
        heading(f"{PAIRS[pairs]}. Further left is better")
        draw(charts.cumulative(list(chosen.items()), test.size), f"rank-cumulative{suffix}")
    if unseen:
        with right:
            heading("Never seen in training, where counts cannot help")
            draw(charts.cumulative(list(unseen.items()), test.size), f"rank-unseen{suffix}")
    epochs = ", ".join(f"{each.label} at epoch {each.view(epoch).epoch}" for each in runs)
    sample = "every word" if test.is_exact else f"a fixed sample of {len(test.words):,} words"
    left_out = f"The {skip} commonest words are left out, as words, contexts and rivals." if skip else ""
    caption(
        f"{epochs}, on the pairs of {sample}. Whatever its window, each is asked about the same pairs: those within "
        f"10 words, among the {test.size:,} words that all of them have. {left_out} A dot is a median, with its 95% "
        "interval. The grey baselines order contexts with no model at all. Ranking is WordRank's own objective, and "
        "fitting logs is GloVe's."
    )
    heading("The figures")
    records = {each.pen: shared.record(each.view(epoch)) for each in runs}
    summary(f"ranks{suffix}", chosen, [series(pairs, each) for each in BANDS], records)
    with st.container() if unseen else right:
        heading("Histogram: more on the left is better")
        draw(charts.histogram(list(chosen.items()), test.size), f"rank-histogram{suffix}")


def standing(series: Mapping[Pen, Ranks]) -> str:
    ordered = sorted(series.items(), key=lambda item: item[1].median)
    names = {pen: pen.label.lower() if pen in BASELINES.values() else pen.label for pen in series}
    return ", ".join(f"{names[pen]} {ranks.median:,.0f}" for pen, ranks in ordered)


def summary(
    name: str,
    series: Mapping[Pen, Ranks],
    bands: Sequence[Mapping[Pen, Ranks]],
    records: Mapping[Pen, Mapping[str, float]],
) -> None:
    rows = []
    for pen, ranks in series.items():
        figures, record, (low, high) = ranks.summary(), records.get(pen, {}), ranks.interval()
        rows.append(
            [
                pen.label,
                Cell(f"{ranks.median:,.0f}", f"{low:,.0f}–{high:,.0f}"),
                f"{figures['mrr']:.3f}",
                f"{figures['hits']:.1%}",
                " / ".join(f"{band[pen].median:,.0f}" if pen in band else "–" for band in bands),
                f"{len(ranks):,}",
                *(f"{record[fit]:.2f}" if fit in record else "–" for fit in FITS),
            ]
        )
    ranking = ["Median rank", "MRR", "In the top 10", "Median: frequent / middling / rare", "Pairs"]
    table(name, ["", *ranking, "Fit of log counts", "Fit of log ratios"], rows)


def one_word(runs: Sequence[Shown], epoch: int | None, word: str, skip: int) -> None:
    if not word:
        raise WordlabError("Type a word, to see the contexts that each model ranks highest.")
    lists: dict[str, list[tuple[str, float]]] = {}
    for each in runs:
        with friendly():
            lists.setdefault("By counts", distribution.top_counts(each.run.corpus, word, skip=skip))
            lists[each.label] = distribution.top_contexts(each.view(epoch), word, skip=skip)
        if not lists and not caveats([other.run for other in runs]):
            return
    heading(f"The top contexts of “{word}”")
    rows = [[rank, *row] for rank, row in enumerate(side_by_side(list(lists.values()), ",.1f"))]
    table("top contexts", ["Rank", *lists], rows)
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
                f"Against each rival, the worst-ranked pairs pull {found.pulls[-1]:.2g} times as hard as the best. "
                f"They have more rivals, so their whole pull is {found.whole_pulls[-1]:.2g} times as hard. "
                f"On {found.pairs:,} training pairs."
            )


def fits(runs: Sequence[Shown], epoch: int | None) -> None:
    fitters = [each for each in runs if each.run.model.predicts_counts] or runs[:1]
    for at, (column, each) in enumerate(zip(st.columns(2) * len(fitters), fitters, strict=False)):
        wanted, fitted = distribution.fitted_counts(each.view(epoch))
        with column:
            heading(f"{each.label}: fitted against true", each.pen.colour)
            target = "log(1 + X)" if each.run.model.values().get("target") == "log1p" else "log X"
            draw(charts.fit_chart(each.pen, wanted, fitted, target), f"fit-{at + 1}")
            caption(f"{len(wanted):,} training pairs, drawn in proportion to their weight in J.")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
