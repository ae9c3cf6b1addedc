"""Train: choose a corpus and models, and watch them learn."""

import streamlit as st

from engine.corpus.options import CorpusOptions
from engine.models import MODELS, model_class
from pages.charts.training import MEASURES, measure_chart
from pages.shell.visitor import FIRST_MODELS, warm_up, workspace
from pages.widgets import actions, link
from pages.widgets.corpus_picker import corpus_choice, corpus_input, load
from pages.widgets.figure import draw
from pages.widgets.forms import model_form, settings_form
from pages.widgets.live import live_view
from pages.widgets.progress import until
from pages.widgets.run_picker import READING, current_runs, offer_missing, run_list, select, shown, start
from pages.widgets.text import caption, friendly, heading, note

LINK_KEYS = ("paused", "measure")


def show() -> None:
    visible = workspace().runs()[0]
    chosen = current_runs(visible)
    setup(is_first=not chosen)
    offered = offer_missing()
    if chosen:
        live_view(shown(chosen))
    elif not offered:
        note("Press Train. Loss curves, held-out ranks and a word's neighbours will appear here as the models learn.")
        # An empty chart makes the browser fetch plotly ahead of the click.
        draw(measure_chart([], "median", MEASURES["median"], height=160), "empty")
    if visible:
        run_list(visible, chosen)


def setup(is_first: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        choice = corpus_choice()
        names = [name for name in FIRST_MODELS if link.tick(model_class(name).title, name, True)]
        others = {model.name: model.title for model in MODELS if model.name not in FIRST_MODELS}
        names += link.several("More models", "more", others, placeholder="Skip-gram, LSA, …")
        button = st.container(width=170)
    source = corpus_input(choice, describe=is_first)
    problems = st.container()

    # A new label is a new expander, so it folds away once there are curves to see.
    with st.expander("Settings" if is_first else "Settings for the next training", expanded=is_first):
        columns = [column for _ in range(1 + len(names) // 3) for column in st.columns(3, gap="large")]
        with columns[0]:
            heading("Counting")
            caption("All models learn from the same counts.")
            options = settings_form(CorpusOptions)
            paused = link.tick("Start paused, to go an epoch at a time", "paused")
        settings = {}
        for column, name in zip(columns[1:], names, strict=False):
            with column:
                heading(model_class(name).title)
                settings[name] = model_form(model_class(name))

    def train() -> None:
        models = [model_class(name).of(values) for name, values in settings.items()]
        select(start(load(source, CorpusOptions.of(options)), models, paused))

    with button:
        actions.submit(
            "Train", train, READING, type="primary", icon=":material/play_arrow:", width=170, disabled=not names
        )
    with problems, friendly():
        if is_first and warm_up().doing:
            until(lambda: not warm_up().doing, lambda: caption(f"{warm_up().doing}. You can press Train meanwhile."))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from pages.shell.router import route

    route()
