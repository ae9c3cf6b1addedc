"""Compare: a scoreboard, quality against time, and where two runs disagree."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from engine.analysis import compare
from engine.analysis.distribution import BANDS
from engine.analysis.view import View
from engine.errors import WordlabError
from engine.measures.questions import Questions, parse_questions, standard_questions
from engine.models.gradient import GradientModel
from engine.storage.manifest import ACTIVE, Status
from pages.charts.compare import overlap_chart
from pages.charts.look import COLOURS, GREY, Pen
from pages.charts.training import measure_chart, score_chart
from pages.shell.visitor import workspace
from pages.widgets import link
from pages.widgets.figure import draw
from pages.widgets.progress import duration, follow
from pages.widgets.run_picker import Shown, pick_runs, vector_kind
from pages.widgets.tables import Cell, csv_button, table
from pages.widgets.text import caption, friendly, heading, note, word_line

LINK_KEYS = ("compare", "test", "race", "a", "b", "band_of")


def show() -> None:
    top = st.columns([5, 3.2, 1.8], vertical_alignment="bottom")
    runs = pick_runs("This page scores runs against each other, and finds the words on which they disagree.", top[0])
    with top[1]:
        view = link.switch("View", "compare", {"scores": "Scores", "time": "Against time", "words": "Disagreement"})
    with top[2]:
        kind = vector_kind()
    views = [each.view(kind=kind) for each in runs]
    if differences := compare.caveats([each.run for each in runs]):
        own = " But the curves of rank and loss rest on each run's own pairs." * (view == "time")
        note(f"{' '.join(differences)} They are compared on what they share.{own}", "warning")
    {"scores": scoreboard, "time": against_time, "words": disagreement}[view](runs, views)


def test_sets() -> list[Questions]:
    sets: list[Questions] = []
    with friendly():
        sets += standard_questions().values()
    return sets + link.kept().get("questions", [])


def scoreboard(runs: Sequence[Shown], views: Sequence[View]) -> None:
    rows: list[list[object]] = []
    scored = {questions.name: compare.scores(views, questions) for questions in test_sets()}
    for name, scores in scored.items():
        rows.append([Cell(name, "neutral"), *(Cell(*score.parts()) for score in scores)])
    ranked = [view for view in views if view.run.model.has_contexts]
    try:
        test = compare.shared_test([view.run for view in ranked]) if ranked else None
        found = [compare.held_out_summary(view, test) if test and view in ranked else {} for view in views]
    except WordlabError as error:
        found = []
        caption(str(error))
    for title, name, form in (
        ("Median held-out rank", "median", ",.0f"),
        ("Held-out pairs in the top 10", "hits", ".1%"),
    ):
        cells = [Cell(format(f[name], form), f"on {f['pairs']:,} pairs") if f else "no context scores" for f in found]
        rows += [[Cell(title, "favours WordRank"), *cells]] if any(found) else []
    records = [view.run.history[view.epoch] for view in views]
    for title, name in (("Fit of log counts", "count_fit"), ("Fit of log ratios", "ratio_fit")):
        rows.append([Cell(title, "favours GloVe"), *(f"{r[name]:.2f}" if name in r else "–" for r in records)])
    rows.append(
        [
            "Training time",
            *(duration(r["seconds"]) if v.run.has_text else "unknown" for r, v in zip(records, views, strict=True)),
        ]
    )
    table("scoreboard", ["", *(each.label for each in runs)], rows)
    caption(
        "Similarity is Spearman's correlation with people's ratings, × 100, with a 95% bootstrap interval: where two "
        "intervals overlap widely, the gap may be chance. Analogies are the % answered. Lower is better only for "
        "the rank."
    )
    sections = [
        [f"{name}: {part}", *(Cell(*s.sections[part].parts()) for s in scores)]
        for name, scores in scored.items()
        for part in scores[0].sections
    ]
    if sections:
        with st.expander("Analogies by section"):
            table("analogies", ["", *(each.label for each in runs)], sections)
    with st.expander("Score on your own pairs or analogies"):
        about = "A line each: two words and a rating, or the four words of an analogy."
        st.file_uploader(about, accept_multiple_files=True, key="own_questions", on_change=keep_questions)
        if problem := link.kept().get("questions_problem"):
            note(problem, "warning")


def keep_questions() -> None:
    link.kept().update(questions=[], questions_problem="")
    try:
        link.kept()["questions"] = [
            parse_questions(file.name, file.getvalue()) for file in st.session_state.own_questions
        ]
    except WordlabError as error:
        link.kept()["questions_problem"] = str(error)


def against_time(runs: Sequence[Shown], views: Sequence[View]) -> None:
    trained = [(each, view) for each, view in zip(runs, views, strict=True) if each.run.has_text]
    histories = [(each.pen, each.run.history) for each, _ in trained]
    columns = st.columns(2, gap="large")
    with columns[0]:
        heading("Similarity score: higher is better")
        if sets := {questions.name: questions for questions in test_sets() if questions.ratings}:
            name = link.choose("Test set", "test", list(sets), label_visibility="collapsed")
            curves = [(each.pen, *compare.score_curve(view, views, sets[name])) for each, view in trained]
            if any(seconds for _, seconds, _ in curves):
                draw(score_chart(curves, "Score"), "score-time")
            else:
                note("These runs cover too few of the set's pairs for a score. Train on a larger English text.")
    with columns[1]:
        heading("Rank and loss: lower is better")
        titles = {"median": f"Median {compare.ranked_pairs([each.run for each, _ in trained])} rank"}
        if len({each.run.model.name for each, _ in trained}) == 1 and isinstance(
            trained[0][0].run.model, GradientModel
        ):
            titles["loss"] = "Loss J"
        measure = link.choose("Measure", "race", titles, label_visibility="collapsed")
        draw(measure_chart(histories, measure, titles[measure], x="seconds", height=300), "rank-time")
    caption(
        "Runs that trained at once shared the machine. Runs of one model can also race on J, which is fair when they "
        "have the same counts and objective: to race WordRank's two solvers, switch bias and decay off in both."
    )


def disagreement(runs: Sequence[Shown], views: Sequence[View]) -> None:
    if len(runs) < 2:
        raise WordlabError("Disagreement needs two runs. Choose a second above.")
    labels = dict(enumerate(each.label for each in runs))
    one, other = 0, 1
    if len(runs) > 2:
        with st.container(horizontal=True):
            one, other = link.choose("This run", "a", labels), link.choose("Against", "b", labels, 1)
    found = compare.disagreement(views[one], views[other], views)
    left, right = st.columns(2, gap="large")
    with left:
        heading(f"How many of a word's {found.first.shape[1]} neighbours are the same")
        chart = st.container()
        series = [(Pen(f"{labels[one]} against {labels[other]}", COLOURS[2]), found.band_means())]
        series += [noise for at in dict.fromkeys((one, other)) if (noise := seed_noise(runs[at], views[at], views))]
        with chart:
            draw(overlap_chart(series), "overlap")
        caption("Two seeds of one model disagree too. Only a gap beyond theirs is a difference between the models.")
    with right:
        heading("Words, least agreed first")
        band = link.switch(
            "Frequency",
            "band_of",
            {at: name.capitalize() for at, name in enumerate(BANDS)},
            1,
            label_visibility="collapsed",
        )
        order = found.least_agreed(band)
        rows = [(found.shared[found.places[at]], f"{found.overlaps[at]:.0%}") for at in order]
        listed = {"Word (click a row)": [word for word, _ in rows], "In common": [share for _, share in rows]}
        clicked = st.dataframe(
            listed, height=250, hide_index=True, on_select="rerun", selection_mode="single-cell", key=f"words-{band}"
        )
        for at in [order[row] for row, _ in clicked.selection.cells if row < len(order)] or order[:1]:
            heading(f"Neighbours of “{found.shared[found.places[at]]}”")
            for each, lists in ((runs[one], found.first), (runs[other], found.second)):
                word_line(each.label, [found.shared[near] for near in lists[at]], each.pen.colour)
        csv_button("disagreement", [("Word", "In common"), *rows])


def seed_noise(each: Shown, view: View, among: Sequence[View]) -> tuple[Pen, list[float | None]] | None:
    """A run against its second seed. If there is none, offers to train it."""
    if not isinstance(each.run.model, GradientModel):
        return None
    usable = [run for run in workspace().runs()[0] if workspace().status(run) in (Status.FINISHED, *ACTIVE)]
    twin, pen = compare.twin_of(each.run, usable), Pen(f"Two seeds of {each.label}", each.pen.colour)
    if twin is None:
        if st.button(f"Train a second seed of {each.run.model.title}", key=f"seed-{each.run.id}"):
            with friendly():
                workspace().start(each.run.corpus, [compare.reseeded(each.run)], longer=each.run.manifest.longer)
                link.kept().setdefault("run", [shown.run.id for shown in among])
                st.rerun()
    elif workspace().status(twin) in ACTIVE:
        follow([(twin, Pen(f"{each.label}, second seed", GREY))])
    else:
        with suppress(WordlabError):
            return pen, compare.disagreement(view, View.of(twin, kind=view.kind), among).band_means()
    return None


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
