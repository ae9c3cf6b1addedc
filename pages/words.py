"""Words: neighbours, analogies and arithmetic, for every chosen run side by side."""

from collections.abc import Callable, Sequence

import streamlit as st
from wordlab.engine.analysis import ratios
from wordlab.engine.analysis import words as geometry
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.corpus.examples import examples
from wordlab.engine.errors import WordlabError
from wordlab.pages.charts.axes import axes_chart
from wordlab.pages.shell.visit import visit
from wordlab.pages.widgets import link
from wordlab.pages.widgets.bias import bias_view
from wordlab.pages.widgets.figure import draw
from wordlab.pages.widgets.passages import pin_passages, show_passages
from wordlab.pages.widgets.run_picker import Shown, vector_kind, watched_word
from wordlab.pages.widgets.tables import side_by_side, table
from wordlab.pages.widgets.text import caption, friendly, heading, note
from wordlab.pages.workbench.on_show import pick_runs

LINK_KEYS = ("analogy", "sum", "pair", "x", "y", "plot", "view", "why", "starter", "bias.*", "trace")
_ENDS = "A comma parts the two ends, and each may be a list: he him man, she her woman"
_COMPANY = (
    "Vectors are close when their words keep the same company. "
    "These contexts are the likeliest beside both, against chance."
)


def show() -> None:
    left, middle, right = st.columns([5, 2.2, 1.8], vertical_alignment="bottom")
    runs = pick_runs("This page asks each model for neighbours and analogies, and looks for bias.", left)
    with middle:
        view = link.switch("View", "view", {"near": "Neighbours", "bias": "Bias"})
    with right:
        kind = vector_kind()
    (bias_view if view == "bias" else neighbourhoods)(runs, [each.view(kind=kind) for each in runs])


def neighbourhoods(runs: Sequence[Shown], views: Sequence[Snapshot]) -> None:
    corpus = runs[0].run.corpus
    a, b, c = examples(corpus, "analogy")
    columns = st.columns(3, gap="large") if len(runs) < 3 else [st.container() for _ in range(3)]
    with columns[0]:
        word = watched_word("Neighbours of", corpus)
        lists(f"Neighbours of {word}", "neighbours", runs, views, lambda view: geometry.neighbours(view, word, 6))
    with columns[1]:
        three = link.words("Analogy: a is to b as c is to …", "analogy", [a, b, c], tidy=geometry.analogy_terms)
        if len(three) == 3:
            title = "{} is to {} as {} is to …".format(*three)
            lists(title, "analogy", runs, views, lambda view: geometry.analogy(view, three[0], three[1], three[2], 6))
        else:
            note("Type three different words: a, b, c.")
    with columns[2]:
        usual = " + ".join(examples(corpus, "pair"))
        typed = link.text("Arithmetic", "sum", usual, help="Such as king − man + 0.5 * woman")
        lists(typed, "arithmetic", runs, views, lambda view: added_up(view, typed))
    caption("Small figures are cosines. The words that you typed are left out of the answers, or they would often win.")
    if texts := [view for view in views if view.run.has_text]:
        with friendly():
            why_close(texts, word)
    with friendly():
        named_axes(runs, views, [a, b, c])


def added_up(view: Snapshot, typed: str) -> list[tuple[str, float]]:
    terms, problems = geometry.known_terms(view.corpus, geometry.parse_sum(typed, view.corpus.index))
    if not terms:
        raise WordlabError(" ".join(problems))
    for problem in problems:
        note(f"Left out of {view.run.manifest.name}'s sum: {problem}", "warning")
    return geometry.arithmetic(view, terms, 6)


def why_close(views: Sequence[Snapshot], word: str) -> None:
    heading("Why are these two words close?")
    corpus, usual = views[-1].corpus, geometry.known(views[-1].corpus, [word])[0]
    usual = [*usual, *dict(geometry.neighbours(views[-1], usual[0], 1))] if usual else examples(corpus, "pair")
    left, right = st.columns([2, 3], gap="large")
    with left:
        pair = link.words("Two words", "pair", usual)
        if len(pair) not in (1, 2):
            raise WordlabError("Type two words, with a comma between them.")
        i, j = (corpus.words[corpus.find(each)] for each in (pair[0], pair[-1]))
        shared = ratios.shared_contexts(corpus.whole, i, j)
        rows = [[each.context, f"{each.share:.1%}", f"{each.n_ik:,}×", f"{each.n_jk:,}×"] for each in shared]
        table("shared contexts", ["Shared context", "Weight", f"With {i}", f"With {j}"], rows, _COMPANY)
        caption(_COMPANY)
    with right:
        choices = {each.context: f"Both with “{each.context}”" for each in shared} | {"": "The two words together"}
        context = link.choose(
            "Passages", "why", choices, "" if link.opened("pair") and not link.opened("why") else None
        )
        meetings = ((i, context), (j, context)) if context else ((i, j),)
        found = [row for one, other in meetings for row in show_passages(corpus, one, other, 3 if context else 8)]
        pin_passages(f"Why {i} and {j} are close: passages", found)


def lists(
    title: str,
    name: str,
    runs: Sequence[Shown],
    views: Sequence[Snapshot],
    ask: Callable[[Snapshot], list[tuple[str, float]]],
) -> None:
    answers, problems = {}, dict[str, list[str]]()
    for each, view in zip(runs, views, strict=True):
        try:
            answers[each.label] = ask(view)
        except WordlabError as error:
            problems.setdefault(str(error), []).append(each.label)
    if answers:
        visit().heading = title
        table(name, list(answers), side_by_side(list(answers.values())), "Each figure is a cosine.")
    for problem, labels in problems.items():
        note(problem if len(labels) == len(runs) else f"{', '.join(labels)}: {problem}", "warning")


def named_axes(runs: Sequence[Shown], views: Sequence[Snapshot], three: Sequence[str]) -> None:
    heading("Words on axes that you name")
    pair = examples(views[0].corpus, "pair")
    usual = (
        [found for word in pair for found, _ in geometry.neighbours(views[-1], word, 4)]
        if all(w in views[-1].corpus.index for w in pair)
        else []
    )
    columns = st.columns([1, 1, 2])
    with columns[0]:
        across = link.text("Across: from, to", "x", ", ".join(pair), help=_ENDS)
    with columns[1]:
        up = link.text("Up: from, to", "y", f"{three[0]}, {three[2]}", help=_ENDS)
    with columns[2]:
        typed = link.words("Words to place", "plot", usual)
    axes = [geometry.parse_axis(each) for each in (across, up)]
    for at, (column, each) in enumerate(zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False)):
        with column, friendly():
            heading(each.label, each.pen.colour)
            corpus = views[at].corpus
            (words, *ends), problems = geometry.all_known(corpus, [typed, *axes[0], *axes[1]])
            for problem in problems:
                note(problem, "warning")
            if not words or not all(ends):
                raise WordlabError("Give some words to place, and a word of this text for each end of both axes.")
            points = geometry.on_axes(views[at], words, [(ends[0], ends[1]), (ends[2], ends[3])])
            names = [(" ".join(low), " ".join(high)) for low, high in (ends[:2], ends[2:])]
            draw(axes_chart(each.pen, words, points, names), f"axes-{at + 1}")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
