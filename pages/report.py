"""Report: the pinned charts and tables, with notes, as one file to hand in or hand out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences, with_commas
from wordlab.engine.storage.bin import KEPT_DAYS
from wordlab.engine.storage.pins import LONGEST_TEXT, Cover, Pin
from wordlab.pages.charts.document import document, spelled_choices
from wordlab.pages.controls import actions, inputs
from wordlab.pages.display.figure import toolbar
from wordlab.pages.display.tables import file_name, show_table
from wordlab.pages.display.text import caption, friendly, heading, note
from wordlab.pages.language import language, speaking, tr, translated
from wordlab.pages.shell.views import View
from wordlab.pages.shell.visit import visit
from wordlab.pages.shell.visitor import workspace

# A text area sends its text only when it is left, or on Ctrl+Enter. So that is pressed at each pause in a note.
_SAVE_AT_PAUSES = """<script>
window.saveNotes ??= ({ target }) => {
  if (!target.matches("[class*=st-key-note-] textarea")) return;
  const press = new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true });
  clearTimeout(target.saving);
  target.saving = setTimeout(() => target.dispatchEvent(press), 700);
};
document.addEventListener("input", window.saveNotes);
</script>"""


@dataclass(frozen=True)
class ReportView(View):
    title: str | None = None  # None is the one that is saved with the pins
    author: str | None = None


def show(view: ReportView) -> None:
    every, problems = workspace().pins.read()
    for problem in problems:
        note(problem, "warning")
    if pins := [pin for pin in every if not pin.removed]:
        cover(pins)
    else:
        note(
            phrase(
                "Press Pin beside any chart or table, and it appears here, where you can add a note. The report "
                "downloads as one file that opens offline, with the settings, link and command behind each figure."
            )
        )
    for at, pin in enumerate(pins):
        with st.container(border=True), friendly():
            editor(pin, pins[at - 1] if at else None)
    removed([pin for pin in every if pin.removed])
    st.html(_SAVE_AT_PAUSES, unsafe_allow_javascript=True)


def cover(pins: Sequence[Pin]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        held = workspace().pins
        saved = held.cover()
        usual_title = translated(Cover.title) if saved.title == Cover.title else saved.title

        def save() -> None:
            view = visit().view
            try:
                held.set_cover(Cover(view.get("title", saved.title), view.get("author", saved.author)))
            except WordlabError as error:
                actions.tell(str(error), "warning")

        title = inputs.text(tr("Title"), "title", usual_title, save, max_chars=200)
        author = inputs.text(tr("By"), "author", saved.author, save, max_chars=200)
        code = language()

        def build() -> str:
            """From the pins as they are at the click, with a note that was typed just before it."""
            time.sleep(0.5)
            with speaking(code):
                return document(title, author, [pin for pin in held.read()[0] if not pin.removed])

        name = f"{file_name(title)}.html"
        st.download_button(tr("Download the report"), build, name, "text/html", on_click="ignore", type="primary")
    private = tr("Only you can see them.") if workspace().in_class else ""
    caption(sentences(tr("Pins and notes are saved as you go: {n} so far.", n=len(pins)), private))


def editor(pin: Pin, above: Pin | None) -> None:
    held = workspace().pins

    def field(widget: Callable[..., object], label: str, name: str, **options: object) -> None:
        key = f"{name}-{pin.id}"

        def save() -> None:
            try:
                held.change(pin.id, **{name: st.session_state[key]})
            except WordlabError as error:
                actions.tell(str(error), "warning")

        widget(label, getattr(pin, name), key=key, on_change=save, max_chars=LONGEST_TEXT, **options)

    def move_up() -> None:
        if above:
            held.change(pin.id, order=above.order)
            held.change(above.id, order=pin.order)

    left, right = st.columns([3, 2], gap="large")
    with left:
        if pin.figure:
            figure = go.Figure(pin.figure, _validate=False)
            st.plotly_chart(figure, key=f"pinned-{pin.id}", config=toolbar(figure, "pinned", tools=False))
        elif pin.rows:
            show_table("pinned", pin.rows[0], pin.rows[1:])
        if pin.about:
            caption(pin.about)
        if pin.choices:
            caption(spelled_choices(pin))
    with right:
        field(st.text_input, tr("Heading"), "title", live="700ms")
        field(st.text_area, tr("Note"), "note", height=150)
        with st.container(horizontal=True):
            actions.button(phrase("Move up"), move_up, [pin.id], disabled=above is None)
            actions.button(phrase("Remove"), lambda: held.change(pin.id, removed=time.time()), [pin.id])
        if pin.sources:
            caption(tr("It comes from these runs: {runs}.", runs=with_commas(source.name for source in pin.sources)))
            with st.expander(tr("The commands that give the same vectors")):
                st.code("\n".join(source.command for source in pin.sources), "bash", wrap_lines=True)


def removed(pins: Sequence[Pin]) -> None:
    if not pins:
        return
    heading(tr("Removed, and kept for {days} days", days=KEPT_DAYS))
    for pin in pins:
        with st.container(horizontal=True, vertical_alignment="center"):
            caption(pin.title)
            actions.button(phrase("Put back"), partial(workspace().pins.change, pin.id, removed=0.0), [pin.id])
    ids = [pin.id for pin in pins]
    with st.popover(tr("Discard these…")):
        actions.button(phrase("Discard them for good"), partial(workspace().pins.discard, ids), ids)


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
