"""Words: neighbours, analogies and arithmetic, for every chosen run side by side."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from wordlab.engine.analysis import ratios
from wordlab.engine.analysis import words as geometry
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.errors import WordlabError
from wordlab.engine.transformer import hub
from wordlab.pages.charts.axes import axes_chart
from wordlab.pages.controls import inputs
from wordlab.pages.controls.ready_made import WIKIPEDIA, offer_transformer, offer_wikipedia
from wordlab.pages.controls.run_picker import Shown, example_words, vector_kind, watched_word
from wordlab.pages.display.figure import draw
from wordlab.pages.display.passages import pin_passages, show_passages
from wordlab.pages.display.tables import side_by_side, table
from wordlab.pages.display.text import caption, friendly, heading, lead, note
from wordlab.pages.probing.bias import bias_part
from wordlab.pages.shell.views import TYPED, VectorsView, family
from wordlab.pages.shell.visit import change, visit
from wordlab.pages.workbench.on_show import pick_runs

_ENDS = "A comma parts the two ends, and each may be a list: he him man, she her woman"
_CLOSE = (
    "A cosine of 1 means the same direction, and 0 unrelated. Models differ in their usual cosine, so we call two "
    "words close if one is among the other's nearest 1% of words, or its first five neighbours."
)
_SHARED = "Vectors are close when their words have the same contexts. These stand near both far more than by chance."
_APART = "The two words have different contexts. Each of these stands near one of them far more than near the other."
_FIRST_CONTEXT = "*"  # a link that names a pair, and no context, means the two words together
T = TypeVar("T")


@dataclass(frozen=True)
class WordsView(VectorsView):
    view: str = "near"
    most: int = 10
    analogy: str | None = None
    expected: str = ""
    pair: str | None = None
    why: str | None = None  # the context whose passages are shown; empty for the two words together
    sum: str | None = None
    x: str | None = None
    y: str | None = None
    plot: str | None = None
    starter: str | None = None
    lists: Mapping[str, str] = family({f"bias.{name}": TYPED for name in "abxy"})
    trace: str | None = None


def show(view: WordsView) -> None:
    left, middle, right = st.columns([5, 2.2, 1.8], vertical_alignment="bottom")
    runs = pick_runs("This page asks each model for neighbours and analogies, and looks for bias.", left)
    with middle:
        part = inputs.switch("View", "view", {"near": "Neighbours", "bias": "Bias"})
    with right:
        kind = vector_kind()
    snapshots = [each.snapshot(kind=kind) for each in runs]
    if part == "bias":
        bias_part(runs, snapshots, is_typed=bool(view.lists))
    else:
        neighbourhoods(runs, snapshots)


def neighbourhoods(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    left, right = st.columns(2, gap="large") if len(runs) <= 3 else (st.container(), st.container())
    with left:
        boxes = st.columns([3, 1])
        with boxes[0]:
            word = watched_word("Neighbours of", [each.run.corpus for each in runs])
        with boxes[1]:
            most = inputs.choose("How many", "most", (5, 10, 20, 50))
        lists(
            f"Neighbours of {word}",
            "neighbours",
            runs,
            snapshots,
            lambda snapshot: geometry.neighbours(snapshot, word, most),
        )
        caption("A word's neighbours have the highest cosine with it. The small figures are those cosines.")
    with right:
        analogy(runs, snapshots)
    with friendly():
        two_words(runs, snapshots, word)
    heading("Add and subtract words")
    with st.columns(2 if len(runs) <= 3 else 1, gap="large")[0]:
        usual = " + ".join(example_words(runs, "pair"))
        typed = inputs.text("Arithmetic", "sum", usual, help="Such as king − man + 0.5 * woman")
        lists(typed, "arithmetic", runs, snapshots, lambda snapshot: added_up(snapshot, typed))
    with friendly():
        named_axes(runs, snapshots, example_words(runs, "analogy"))


def analogy(runs: Sequence[Shown], snapshots: Sequence[Snapshot]) -> None:
    boxes = st.columns([2, 1])
    with boxes[0]:
        usual = example_words(runs, "analogy")
        three = inputs.words("Analogy: a is to b as c is to …", "analogy", usual, tidy=geometry.analogy_terms)
    with boxes[1]:
        expected = inputs.text("Expected answer", "expected", placeholder="optional")
    if len(three) != 3:
        note("Type three different words, such as: man, king, woman.")
        return
    a, b, c = three
    lists(
        f"{a} is to {b} as {c} is to …",
        "analogy",
        runs,
        snapshots,
        lambda snapshot: geometry.analogy(snapshot, a, b, c, 5),
    )
    places = {}
    if expected:
        able = [at for at, snapshot in enumerate(snapshots) if not geometry.known(snapshot.corpus, three)[1]]
        places = answers_of(
            [runs[at] for at in able],
            [snapshots[at] for at in able],
            lambda snapshot: geometry.place_of_answer(snapshot, a, b, c, expected),
        )
    if places:
        lead(f"“{expected}” comes in place: {', '.join(f'{at:,} for {label}' for label, at in places.items())}.")
    judge_texts(runs, [*three, expected] if expected else three, places)
    caption(f"The answers are nearest to “{b}” − “{a}” + “{c}”. Those three are left out, or they would often win.")


def judge_texts(runs: Sequence[Shown], asked: Sequence[str], places: dict[str, int]) -> None:
    """How often each text has an analogy's words. If that is too seldom, and no model got it right, offers more."""
    texts = {each.run.manifest.fingerprint: each.run.corpus for each in runs if each.run.has_text}
    answered = {each.run.manifest.fingerprint for each in runs if places.get(each.label) == 1}
    is_too_small = False
    for fingerprint, corpus in texts.items():
        counts = ", ".join(f"“{word}” {geometry.occurrences(corpus, word):,}×" for word in asked)
        if fingerprint not in answered and geometry.is_too_small(corpus, asked):
            is_too_small = True
            note(
                f"{corpus.title} is too small to trust on this question. A good vector needs hundreds of uses of "
                f"its word, and this text has {counts}."
            )
        else:
            caption(f"{corpus.title} has {counts}.")
    if is_too_small:
        offer_more_text({each.run.manifest.corpus_origin for each in runs})


def offer_more_text(on_show: Collection[str]) -> None:
    with st.container(horizontal=True):
        if hub.PREFIX + hub.MINILM not in on_show and offer_transformer("Add ready-made vectors"):
            st.rerun()
        if WIKIPEDIA not in on_show and offer_wikipedia():
            st.rerun()


def added_up(snapshot: Snapshot, typed: str) -> list[tuple[str, float]]:
    terms, problems = geometry.known_terms(snapshot.corpus, geometry.parse_sum(typed, snapshot.corpus.index))
    if not terms:
        raise WordlabError(" ".join(problems))
    for problem in problems:
        note(f"Left out of {snapshot.run.manifest.name}'s sum: {problem}", "warning")
    return geometry.arithmetic(snapshot, terms, 5)


def two_words(runs: Sequence[Shown], snapshots: Sequence[Snapshot], word: str) -> None:
    heading("How close are two words?")
    usual = [word, *geometry.shared_neighbours(snapshots, word, 1)]
    usual = usual if len(usual) == 2 else example_words(runs, "pair")
    left, right = st.columns([2, 3], gap="large")
    with left:
        pair = inputs.words("Two words", "pair", usual, then=lambda: change(why=_FIRST_CONTEXT))
    if len(pair) not in (1, 2):
        raise WordlabError("Type two words, with a comma between them.")
    i = pair[0]
    j = pair[-1]
    with right:
        found = answers_of(runs, snapshots, lambda snapshot: geometry.closeness(snapshot, i, j))
        rows = [
            [label, f"{each.cosine:.2f}", f"{each.place:,} of {each.among:,}", "Yes" if each.is_close else "No"]
            for label, each in found.items()
        ]
        if rows:
            table("cosines", ["Model", "Cosine", "Place among neighbours", "Close?"], rows, _CLOSE)
    with left:
        caption(_CLOSE)
    texts = {each.label: each.run.corpus for each in runs if each.run.has_text and each.label in found}
    if texts:
        close = [corpus for label, corpus in texts.items() if found[label].is_close]
        corpus = (close or list(texts.values()))[-1]
        i, j = (corpus.words[corpus.find(each)] for each in (i, j))
        explain(corpus, i, j, is_close=bool(close))


def explain(corpus: Corpus, i: str, j: str, is_close: bool) -> None:
    """From the text: the contexts that two words share, or else those that set them apart."""
    if is_close:
        question = f"Why are “{i}” and “{j}” close in {corpus.title}?"
    else:
        question = f"Why are “{i}” and “{j}” not close in {corpus.title}?"
    heading(question, small=True)
    left, right = st.columns([2, 3], gap="large")
    with left:
        if is_close:
            shared = ratios.shared_contexts(corpus.whole, i, j)
            rows = [[each.context, f"{each.share:.1%}", f"{each.n_ik:,}×", f"{each.n_jk:,}×"] for each in shared]
            table("shared contexts", ["Shared context", "Weight", f"With {i}", f"With {j}"], rows, _SHARED)
            caption(_SHARED)
        else:
            probes = ratios.suggest_probes(corpus.whole, i, j, 4)
            apart = ratios.ratios(corpus.whole, i, j, probes["with i"] + probes["with j"])
            rows = [[each.probe, f"{each.n_ik:,}×", f"{each.n_jk:,}×"] for each in apart]
            table("different contexts", ["Context", f"With {i}", f"With {j}"], rows, _APART)
            caption(_APART)
    with right:
        view: WordsView = visit().view
        choices = {row[0]: f"Each with “{row[0]}”" for row in rows} | {"": "The two words together"}
        context = inputs.choose("Passages", "why", choices, "" if view.pair and view.why is None else None)
        pairs = ((i, context), (j, context)) if context else ((i, j),)
        found = [row for one, other in pairs for row in show_passages(corpus, one, other, 3 if context else 8)]
        pin_passages(question, found)


def answers_of(runs: Sequence[Shown], snapshots: Sequence[Snapshot], ask: Callable[[Snapshot], T]) -> dict[str, T]:
    """By each run's label. A run that cannot answer says why."""
    answers = {}
    problems: dict[str, list[str]] = {}
    for each, snapshot in zip(runs, snapshots, strict=True):
        try:
            answers[each.label] = ask(snapshot)
        except WordlabError as error:
            problems.setdefault(str(error), []).append(each.label)
    for problem, labels in problems.items():
        note(problem if len(labels) == len(runs) else f"{', '.join(labels)}: {problem}", "warning")
    return answers


def lists(
    title: str,
    name: str,
    runs: Sequence[Shown],
    snapshots: Sequence[Snapshot],
    ask: Callable[[Snapshot], list[tuple[str, float]]],
) -> None:
    if answers := answers_of(runs, snapshots, ask):
        visit().drawing.heading = title
        table(name, list(answers), side_by_side(list(answers.values())), "Each figure is a cosine.")


def named_axes(runs: Sequence[Shown], snapshots: Sequence[Snapshot], three: Sequence[str]) -> None:
    heading("Words on axes that you name")
    pair = example_words(runs, "pair")
    usual = [found for word in pair for found in geometry.shared_neighbours(snapshots, word, 4)]
    columns = st.columns([1, 1, 2])
    with columns[0]:
        across = inputs.text("Across: from, to", "x", ", ".join(pair), help=_ENDS)
    with columns[1]:
        up = inputs.text("Up: from, to", "y", f"{three[0]}, {three[2]}", help=_ENDS)
    with columns[2]:
        typed = inputs.words("Words to place", "plot", usual)
    axes = [geometry.parse_axis(each) for each in (across, up)]
    for at, (column, each) in enumerate(zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False)):
        with column, friendly():
            heading(each.label, each.pen.colour)
            corpus = snapshots[at].corpus
            (words, *ends), problems = geometry.all_known(corpus, [typed, *axes[0], *axes[1]])
            for problem in problems:
                note(problem, "warning")
            if not words or not all(ends):
                raise WordlabError("Give some words to place, and a word of this text for each end of both axes.")
            points = geometry.on_axes(snapshots[at], words, [(ends[0], ends[1]), (ends[2], ends[3])])
            names = [(" ".join(low), " ".join(high)) for low, high in (ends[:2], ends[2:])]
            draw(axes_chart(each.pen, words, points, names), f"axes-{at + 1}")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
