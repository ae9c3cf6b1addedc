"""Corpus: bring a text, see how it is read, and what training on it will take."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from wordlab.engine.corpus import profile
from wordlab.engine.corpus.catalogue import catalogue
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.options import CorpusOptions
from wordlab.engine.corpus.stop_words import listed_words
from wordlab.engine.errors import WordlabError
from wordlab.engine.memo import memo
from wordlab.engine.models import make_model
from wordlab.engine.models.base import Model
from wordlab.engine.phrases import phrase, plural, sentences, with_commas
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.task import Task
from wordlab.engine.solver_settings import PRESETS
from wordlab.engine.training.estimate import estimate
from wordlab.engine.workbench.tries import EFFORT
from wordlab.pages.charts.corpus import count_map, zipf_chart
from wordlab.pages.controls import inputs
from wordlab.pages.controls.corpus_picker import corpus_choice, corpus_input, load, options_in, text_in
from wordlab.pages.controls.forms import settings_form
from wordlab.pages.controls.run_picker import choose_runs
from wordlab.pages.display import tasks
from wordlab.pages.display.figure import draw
from wordlab.pages.display.progress import duration
from wordlab.pages.display.tables import table
from wordlab.pages.display.text import caption, friendly, heading, note, word_line
from wordlab.pages.language import recognised, tr
from wordlab.pages.shell.routes import go
from wordlab.pages.shell.views import FIRST_MODELS, TRY, SetupView
from wordlab.pages.shell.visit import visit
from wordlab.pages.shell.visitor import workspace

_UNITS = {
    "lines": phrase("A document is each line."),
    "paragraphs": phrase("A document is each paragraph."),
    "rows": phrase("A document is each row."),
    "subtitles": phrase("A document is each subtitle."),
}
_LONGEST_LIST = 20_000  # bytes of stop words; they ride in the address, where each may take three
_SIDE = 18  # words in the heat map


@dataclass(frozen=True)
class CorpusView(SetupView):
    estimate: str = "quick"
    corner: int = 1


def show(view: CorpusView) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        corpus_choice()
        corpus_input()
        if workspace().in_class:
            caption(workspace().limits)
        settings_form(CorpusOptions)
        if not workspace().is_public:
            stop_word_file()
    with right:
        view = visit().view  # choosing a saved run's text has set how it is read
        source = text_in(view)
        if source is None:
            note(tr("Bring a text on the left. You will see how it is read and counted before you train on it."))
            return
        needs_download = isinstance(source, str) and not catalogue()[source].at_hand
        if needs_download and not st.button(tr("Download it"), type="primary"):
            return
        corpus = None
        with friendly(), st.spinner(tr("Reading…")):
            corpus = load(source, options_in(view))
        if corpus is None:
            return
        reading(corpus)
        with friendly():
            costs(corpus)
    charts(corpus)


def stop_word_file() -> None:
    """The file's words go into the Stop words box, so that a link or a saved run needs no file."""

    def take() -> None:
        if file := st.session_state.stop_word_file:
            with suppress(WordlabError):  # it is shown below
                inputs.setter("stop_words", "")(listed_words(file.name, file.getvalue(), _LONGEST_LIST))

    with st.expander(tr("Stop words from a file")):
        file = st.file_uploader(
            tr("A list of up to 20 kB, one word a line"), key="stop_word_file", on_change=take, max_upload_size=1
        )
        if file:
            with friendly():
                words = listed_words(file.name, file.getvalue(), _LONGEST_LIST).split()
                caption(
                    tr(
                        "Its {count:,} words were put in the Stop words box, where you can change them.",
                        count=len(words),
                    )
                )


def reading(corpus: Corpus) -> None:
    found = profile.profile(corpus)
    readings = corpus.tokens.readings
    figures = {
        tr("Documents"): found.documents,
        tr("Tokens"): found.tokens,
        tr("Distinct words"): found.distinct,
        tr("Vocabulary"): found.vocabulary,
    }
    with st.container(horizontal=True, gap="medium"):
        for label, value in figures.items():
            st.metric(label, f"{value:,}", width="content")
    encodings = with_commas(dict.fromkeys(each.encoding for each in readings))
    read = plural(
        "Read {n:,} file as {encodings}.", "Read {n:,} files as {encodings}.", len(readings), encodings=encodings
    )
    units = dict.fromkeys(_UNITS[each.documents] for each in readings if each.documents in _UNITS)
    caption(sentences(read, *units))
    for warning in corpus.warnings:
        note(warning, "warning")
    for remark in corpus.notes:
        caption(recognised(remark))
    for number, tokens in zip(profile.preview_numbers(corpus, 3), profile.preview(corpus, 3, 12), strict=True):
        word_line(tr("Document {number}:", number=number), tokens)
    if found.first_dropped:
        dropped = tr(
            "Dropped as rare ({count:,} words, {share:.1%} of the tokens):",
            count=found.distinct - found.vocabulary,
            share=found.dropped_tokens / found.tokens,
        )
        word_line(dropped, found.first_dropped[:6])


@memo(16)
def cost(task: Task, corpus: Corpus, preset: str) -> str:
    return with_commas([_cost_of(task, corpus, make_model(name, preset=preset)) for name in FIRST_MODELS])


def _cost_of(task: Task, corpus: Corpus, model: Model) -> str:
    with task.turn(title=phrase("A trial training"), memory=corpus.memory):
        seconds, memory = estimate(corpus, runtime.place(model, corpus))
    return phrase(
        "{model} about {duration} and {megabytes:,.0f} MB",
        model=model.title,
        duration=duration(seconds or 0),
        megabytes=memory / 1e6,
    )


def costs(corpus: Corpus) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        preset = inputs.switch(tr("Preset"), "estimate", PRESETS, label_visibility="collapsed")
        if st.button(tr("Use on the Train page"), type="primary"):
            inputs.setter("effort", EFFORT)(preset)
            choose_runs([TRY])
            go("train")
    each = tasks.result_of("cost", tr("Counting, and timing a short trial"), cost, corpus, preset)
    caption(
        tr(
            "{pairs:,} non-zero pairs. Training alone, from a short trial on this machine: {costs}.",
            pairs=corpus.counts.n_pairs,
            costs=each,
        )
    )


def charts(corpus: Corpus) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        heading(tr("Zipf's law: a few words are most of the text"))
        places, frequency, words = profile.zipf(corpus)
        draw(zipf_chart(places, frequency, words, len(corpus.words)), "zipf")
        with st.expander(tr("The most frequent words")):
            table(
                "frequencies",
                [tr("Word"), tr("Occurrences")],
                zip(corpus.words[:200], corpus.tokens.frequency.tolist(), strict=False),
            )
    with right:
        heading(tr("A corner of the count table X"))
        chart = st.container()
        last = min(len(corpus.words) - _SIDE + 1, 1000)
        first = inputs.slide(tr("From this place in the order of frequency"), "corner", 1, last) if last > 1 else 1
        with chart:
            draw(count_map(*profile.corner(corpus, first - 1, _SIDE)), "counts")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
