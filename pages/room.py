"""Room: the teacher's view of all that is running or waiting on a class's server."""

from functools import partial

import streamlit as st

from wordlab.engine.phrases import phrase
from wordlab.engine.service.classroom.activity import Activity
from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.pages.controls import actions
from wordlab.pages.display.progress import duration
from wordlab.pages.display.text import caption, heading, note
from wordlab.pages.language import tr, translated
from wordlab.pages.shell.views import View
from wordlab.pages.shell.visitor import workspace

_MOST_ROWS = 40


def show(view: View) -> None:
    teacher = workspace()
    assert isinstance(teacher, ClassWorkspace), "only a class's teacher has this page"
    heading(tr("Running and waiting"))
    caption(
        tr(
            "Long work gives way several times a second to whoever has used the server least. You see the kind of each "
            "piece of work, but never its text or its name. Students find their own label under “Your code”."
        )
    )
    st.fragment(_listing, run_every=2)(teacher)
    caption(teacher.limits)


def _listing(teacher: ClassWorkspace) -> None:
    activities = teacher.activities()
    if not activities:
        note(phrase("Nothing is running or waiting."))
    for activity in activities[:_MOST_ROWS]:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            actions.button(phrase("Stop"), partial(_stop, teacher, activity), [activity.id], icon=":material/stop:")
            st.text(translated(activity.who), width=130)
            st.text(translated(activity.title), width=240)
            state = tr("Number {place} in the queue", place=activity.place) if activity.place else tr("Running")
            st.text(state, width=190)
            age = duration(activity.seconds)
            caption(tr("It was asked for {age} ago, and has run for {used}.", age=age, used=duration(activity.used)))
    if len(activities) > _MOST_ROWS:
        caption(tr("These are the oldest {shown} of {n:,}.", shown=_MOST_ROWS, n=len(activities)))


def _stop(teacher: ClassWorkspace, activity: Activity) -> None:
    teacher.stop_activity(activity.id)
    actions.tell(phrase("It is stopping, and its owner will read that you stopped it. A run keeps its epochs so far."))


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
