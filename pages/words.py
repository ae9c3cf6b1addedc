"""Words: neighbours, analogies and arithmetic, for every chosen run side by side."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.analysis import words as geometry
from engine.analysis.view import View
from engine.corpus.examples import examples
from engine.errors import WordlabError
from pages.charts.maps import axes_chart
from pages.widgets import link
from pages.widgets.figure import draw
from pages.widgets.passages import show_passages
from pages.widgets.run_picker import Shown, pick_runs, vector_kind, watched_word
from pages.widgets.tables import side_by_side, table
from pages.widgets.text import caption, friendly, heading, note

LINK_KEYS = ("analogy", "sum", "pair", "x", "y", "plot")


def show() -> None:
    left, right = st.columns([4, 1])
    runs = pick_runs("This page asks each model for neighbours and analogies.", left)
    with right:
        kind = vector_kind()
    views, corpus = [each.view(kind=kind) for each in runs], runs[0].run.corpus
    a, b, c = examples(corpus, "analogy")
    columns = st.columns(3, gap="large") if len(runs) < 3 else [st.container() for _ in range(3)]
    with columns[0]:
        word = watched_word("Neighbours of", corpus)
        lists("neighbours", runs, views, lambda view: geometry.neighbours(view, word, 8))
    with columns[1]:
        three = link.words("Analogy: a is to b as c is to …", "analogy", [a, b, c])
        if len(three) == 3:
            lists("analogy", runs, views, lambda view: geometry.analogy(view, three[0], three[1], three[2], 8))
        else:
            note("Type three different words: a, b, c.")
    with columns[2]:
        typed = link.text(
            "Arithmetic", "sum", " + ".join(examples(corpus, "pair")), help="Such as king − man + 0.5 * woman"
        )
        lists("arithmetic", runs, views, lambda v: geometry.arithmetic(v, geometry.parse_sum(typed, v.corpus.index), 8))
    caption("Small figures are cosines. The words that you typed are left out of the answers, or they would often win.")
    with friendly():
        named_axes(runs, views, [a, b, c])
    if texts := [each.run for each in runs if each.run.has_text]:
        heading("The passages behind a pair")
        pair = link.words("Two words", "pair", examples(texts[0].corpus, "pair"))
        with friendly():
            if len(pair) not in (1, 2):
                raise WordlabError("Type two words, with a comma between them.")
            show_passages(texts[0].corpus, pair[0], pair[-1])


def lists(
    name: str, runs: Sequence[Shown], views: Sequence[View], ask: Callable[[View], list[tuple[str, float]]]
) -> None:
    answers, problems = {}, dict[str, None]()
    for each, view in zip(runs, views, strict=True):
        try:
            answers[each.label] = ask(view)
        except WordlabError as error:
            problems[str(error)] = None
    if answers:
        table(name, list(answers), side_by_side(list(answers.values())))
    for problem in problems:
        note(problem, "warning")


def named_axes(runs: Sequence[Shown], views: Sequence[View], three: Sequence[str]) -> None:
    heading("Words on axes that you name")
    pair = examples(views[0].corpus, "pair")
    usual = (
        [found for word in pair for found, _ in geometry.neighbours(views[-1], word, 4)]
        if all(w in views[-1].corpus.index for w in pair)
        else []
    )
    columns = st.columns([1, 1, 2])
    with columns[0]:
        across = link.words("Across: from, to", "x", pair)
    with columns[1]:
        up = link.words("Up: from, to", "y", [three[0], three[2]])
    with columns[2]:
        words = link.words("Words to place", "plot", usual)
    if len(across) != 2 or len(up) != 2 or not words:
        raise WordlabError("Name each axis by two different words, such as war, peace, and give some words to place.")
    axes = [(across[0], across[1]), (up[0], up[1])]
    for at, (column, each) in enumerate(zip(st.columns(min(2, len(runs))) * len(runs), runs, strict=False)):
        with column, friendly():
            heading(each.label, each.pen.colour)
            draw(axes_chart(each.pen, words, geometry.on_axes(views[at], words, axes), axes), f"axes-{at + 1}")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
