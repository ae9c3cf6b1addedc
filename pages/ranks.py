"""Ranks: where each model puts the contexts that really occur."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from wordlab.engine.analysis import distribution
from wordlab.engine.analysis.compare import caveats
from wordlab.engine.analysis.distribution import BAND_TITLES, BANDS
from wordlab.engine.analysis.figures import FITS, SharedTest
from wordlab.engine.errors import WordlabError
from wordlab.engine.measures.content import n_common
from wordlab.engine.measures.rank_test import RankTest, Words
from wordlab.engine.measures.ranks import Ranks
from wordlab.engine.models.wordrank import WordRank
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.storage.pins import Cell
from wordlab.pages.charts import ranks as charts
from wordlab.pages.charts.look import BASELINES, Pen
from wordlab.pages.controls import inputs
from wordlab.pages.controls.run_picker import Shown, by_test, epoch_choice, watched_word
from wordlab.pages.display.figure import draw
from wordlab.pages.display.tables import side_by_side, table
from wordlab.pages.display.text import caption, friendly, guesses, heading, lead, note
from wordlab.pages.language import recognised, tr, translated
from wordlab.pages.shell.views import VectorsView
from wordlab.pages.shell.visit import visit
from wordlab.pages.workbench.on_show import pick_runs

PAIRS = {
    "held-out": phrase("Held out: all"),
    "seen": phrase("Held out: seen in training"),
    "unseen": phrase("Held out: never seen"),
    "training": phrase("Training pairs"),
}
PARTS = {"all": phrase("Distribution"), "word": phrase("One word"), "bound": phrase("Bound"), "fit": phrase("Fit")}
WORDS = {"content": phrase("Content words"), "all": phrase("All pairs")}
_IN_A_SENTENCE = {BASELINES["frequency"]: phrase("by frequency"), BASELINES["counts"]: phrase("by counts")}


@dataclass(frozen=True)
class RanksView(VectorsView):
    ranks: str = "all"  # which part of the page
    epoch: int | None = None
    words: str = "content"
    pairs: str | None = None
    band: str = "all"
    context: str | None = None  # the one in the worked example


def show(view: RanksView) -> None:
    left, right = st.columns([5, 3], gap="medium")
    everything = pick_runs(phrase("This page shows how high each model ranks the contexts that really occur."), left)
    for each in everything:
        if not each.run.model.has_contexts:
            caption(tr("{run} has no context scores, so it ranks nothing and is left out.", run=each.label))
        elif each.run.failure:
            why = recognised(each.run.message)
            note(phrase("{run} has no result, and is left out. {why}", run=each.label, why=why), "warning")
    if not (runs := [each for each in everything if each.run.model.has_contexts and not each.run.failure]):
        return
    with right:
        epoch = epoch_choice(runs, view.epoch)
    tests = by_test(runs, everything)
    example = st.container(gap=None)
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        part = inputs.switch(tr("View"), "ranks", PARTS)
        words: Words = inputs.switch(tr("Words"), "words", WORDS) if part in ("all", "word") else "all"
    size = len(tests[0][0].corpus.words)
    skip = n_common(size) if words == "content" else 0
    with friendly():
        if part == "all":
            with example:
                worked_example(*tests[0], epoch, skip)
            with controls:
                usual = "held-out" if any(each.run.manifest.options.holdout for each in runs) else "training"
                pairs = inputs.choose(tr("Pairs"), "pairs", PAIRS, usual)
                band = inputs.choose(tr("Words, by frequency"), "band", band_titles(size, skip))
            if len(tests) > 1:
                note(phrase("These runs cannot all answer the same questions, so each group has charts of its own."))
            for number, (shared, takers) in enumerate(tests):
                if len(tests) > 1:
                    heading(tr("On {text}", text=shared.title))
                with friendly():
                    spread(shared, takers, epoch, words, pairs, band, f"-{number + 1}" if number else "")
        elif part == "word":
            with controls:
                word = watched_word(tr("Word"), [each.run.corpus for each in runs])
            one_word(runs, epoch, word, skip)
        elif part == "bound":
            bounds(runs, epoch)
        else:
            fits(runs, epoch)


def band_titles(size: int, skip: int) -> dict[str, str]:
    edges = distribution.band_edges(size, skip)
    titles = {"all": tr("All")}
    for at, (band, title) in enumerate(BAND_TITLES.items()):
        titles[band] = tr("{band}: words {first:,}–{last:,}", band=title, first=edges[at] + 1, last=edges[at + 1])
    return titles


def worked_example(test: SharedTest, runs: Sequence[Shown], epoch: int | None, skip: int) -> None:
    """What a rank is, on one real pair."""
    boxes, told = st.columns([1, 4], gap="medium")
    with boxes:
        word = watched_word(tr("One word"), [test.corpus])
    with told, friendly():
        contexts = distribution.real_contexts(test.corpus, word, skip, training=not test.is_held_out)
        if not contexts:
            raise WordlabError("The text for this test has no pairs with “{word}”. Try a commoner word.", word=word)
        label = tr("A word that stood near it")
        with boxes:
            context = inputs.choose(label, "context", contexts)
        del visit().drawing.choices[label]  # the charts below do not depend on it
        size = len(test.corpus.words) - skip
        if test.is_held_out:
            lead(
                tr(
                    "In text that the models never saw, “{context}” stood near “{word}”. Would they have guessed it?",
                    context=context,
                    word=word,
                )
            )
        else:
            lead(
                tr(
                    "In the text that the models learned from, “{context}” stood near “{word}”. Have they learned it?",
                    context=context,
                    word=word,
                )
            )
        for each in runs:
            order = distribution.ordering(each.snapshot(epoch), test.corpus, word, skip)
            guesses(each.label, order, order.index(context), each.pen.colour)
        caption(
            tr(
                "Each model lines up {size:,} words, its best guess first. The rank is how many it puts before the "
                "right one, so 0 is perfect. Below, the same question is asked for a great many pairs.",
                size=size,
            )
        )


def spread(
    shared: SharedTest, runs: Sequence[Shown], epoch: int | None, words: Words, pairs: str, band: str, suffix: str
) -> None:
    """`suffix` keeps the names of one test's figures apart from another's."""
    training = pairs == "training"
    test = distribution.rank_test(shared.corpus, training)
    found = {each.pen: distribution.ranks_of(each.snapshot(epoch), shared.corpus, training)[words] for each in runs}
    found |= {BASELINES[name]: each[words] for name, each in test.baselines.items()}
    skip = test.skip if words == "content" else 0

    def series(pairs: str, band: str) -> dict[Pen, Ranks]:
        chosen = None if band == "all" else band
        parts = {pen: distribution.part(each, pairs, chosen, test.size, skip) for pen, each in found.items()}
        return {pen: part for pen, part in parts.items() if len(part)}

    if not (chosen := series(pairs, band)):
        raise WordlabError("There are no such pairs here. Choose the training pairs, or train with a held-out share.")
    unseen = series("unseen", band) if pairs == "held-out" else {}
    told = tr(
        "Half of the ranks are below the median. The medians, best first, are: {medians}.", medians=standing(chosen)
    )
    if unseen:
        on_unseen = tr("On pairs never seen in training, they are: {medians}.", medians=standing(unseen))
        told = translated(sentences(told, on_unseen))
    lead(told)
    epochs = [tr("{run} at epoch {epoch}", run=each.label, epoch=each.snapshot(epoch).epoch) for each in runs]
    source = tr("The text is {text}, and the models are {runs}.", text=shared.title, runs=with_commas(epochs))
    about = translated(sentences(source, told))
    left, right = st.columns(2)
    with left:
        heading(tr("{pairs}. Further left is better", pairs=PAIRS[pairs]))
        draw(charts.cumulative(list(chosen.items()), test.size), f"rank-cumulative{suffix}", about=about)
    if unseen:
        with right:
            heading(tr("Never seen in training, where counts cannot help"))
            draw(charts.cumulative(list(unseen.items()), test.size), f"rank-unseen{suffix}", about=about)
    caption(about_the_test(test, skip))
    heading(tr("The figures"))
    records = {each.pen: shared.record(each.snapshot(epoch)) for each in runs}
    summary(f"ranks{suffix}", chosen, [series(pairs, each) for each in BANDS], records)
    with st.container() if unseen else right:
        heading(tr("Histogram: more on the left is better"))
        draw(charts.histogram(list(chosen.items()), test.size), f"rank-histogram{suffix}", about=about)


def about_the_test(test: RankTest, skip: int) -> str:
    sample = tr("This is on the pairs of every word.")
    if not test.is_exact:
        sample = tr("This is on the pairs of a fixed sample of {n:,} words.", n=len(test.words))
    same_pairs = tr(
        "Whatever its window, each model is asked about the same pairs: those within 10 words, among the {size:,} "
        "words that all of them have.",
        size=test.size,
    )
    left_out = tr("The {n} commonest words are left out, as words, contexts and rivals.", n=skip)
    if skip == 1:
        left_out = tr("The commonest word is left out, as a word, a context and a rival.")
    marks = tr(
        "A dot is a median, with its 95% interval. The grey baselines order contexts with no model at all. Ranking is "
        "WordRank's own objective, and fitting logs is GloVe's."
    )
    return sentences(sample, same_pairs, left_out if skip else "", marks)


def standing(series: Mapping[Pen, Ranks]) -> str:
    ordered = sorted(series.items(), key=lambda item: item[1].median)
    return with_commas(
        tr("{run} {median:,.0f}", run=_IN_A_SENTENCE.get(pen, pen.label), median=ranks.median) for pen, ranks in ordered
    )


def summary(
    name: str,
    series: Mapping[Pen, Ranks],
    bands: Sequence[Mapping[Pen, Ranks]],
    records: Mapping[Pen, Mapping[str, float]],
) -> None:
    rows = []
    for pen, ranks in series.items():
        figures = ranks.summary()
        record = records.get(pen, {})
        low, high = ranks.interval()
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
    ranking = [tr("Median rank"), "MRR", tr("In the top 10"), tr("Median: frequent / middling / rare"), tr("Pairs")]
    table(name, ["", *ranking, tr("Fit of log counts"), tr("Fit of log ratios")], rows)


def one_word(runs: Sequence[Shown], epoch: int | None, word: str, skip: int) -> None:
    lists: dict[str, list[tuple[str, float]]] = {}
    has_one_text = len({each.run.manifest.fingerprint for each in runs}) == 1
    has_one_count = len({each.run.corpus.key for each in runs}) == 1
    for each in runs:
        if not has_one_text:
            counted = phrase("By counts, in {text}", text=each.run.corpus.title)
        elif has_one_count:
            counted = phrase("By counts")
        else:
            counted = phrase("By {run}'s counts", run=each.label)
        with friendly():
            lists.setdefault(counted, distribution.top_counts(each.run.corpus, word, skip=skip))
            lists[each.label] = distribution.top_contexts(each.snapshot(epoch), word, skip=skip)
        if not lists and not caveats([other.run for other in runs]):
            return
    heading(tr("The top contexts of “{word}”", word=word))
    rows = [[rank, *row] for rank, row in enumerate(side_by_side(list(lists.values()), ",.1f"))]
    table("top contexts", [tr("Rank"), *lists], rows)
    caption(tr("Small figures are training counts X. A 0 is a guess: the model ranks high a pair that it never saw."))


def bounds(runs: Sequence[Shown], epoch: int | None) -> None:
    for at, each in enumerate([each for each in runs if isinstance(each.run.model, WordRank)] or runs[:1]):
        found = distribution.bounds_of(each.snapshot(epoch))
        left, right = st.columns(2)
        with left:
            heading(tr("{run}: bound against true rank", run=each.label), each.pen.colour)
            draw(charts.bound_chart(each.pen, found), f"bound-{at + 1}")
            caption(tr("The bound is never below the rank. {n:,} pairs, drawn by weight.", n=len(found.ranks)))
        with right:
            heading(tr("Where it gives up"))
            draw(charts.pull_chart(each.pen, found), f"weight-{at + 1}")
            caption(
                tr(
                    "Against each rival, the worst-ranked pairs pull {per_rival:.2g} times as hard as the best. "
                    "They have more rivals, so their whole pull is {whole:.2g} times as hard. "
                    "On {n:,} training pairs.",
                    per_rival=found.pulls[-1],
                    whole=found.whole_pulls[-1],
                    n=found.pairs,
                )
            )


def fits(runs: Sequence[Shown], epoch: int | None) -> None:
    fitters = [each for each in runs if each.run.model.predicts_counts] or runs[:1]
    for at, (column, each) in enumerate(zip(st.columns(2) * len(fitters), fitters, strict=False)):
        wanted, fitted = distribution.fitted_counts(each.snapshot(epoch))
        with column:
            heading(tr("{run}: fitted against true", run=each.label), each.pen.colour)
            target = "log(1 + X)" if each.run.model.values().get("target") == "log1p" else "log X"
            draw(charts.fit_chart(each.pen, wanted, fitted, target), f"fit-{at + 1}")
            caption(tr("{n:,} training pairs, drawn in proportion to their weight in J.", n=len(wanted)))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
