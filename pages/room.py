"""Room: the teacher's view of all that is running or waiting on a class's server."""

from functools import partial

import streamlit as st

from wordlab.engine.service.classroom.activity import Activity
from wordlab.engine.service.classroom.workspace import ClassWorkspace
from wordlab.pages.controls import actions
from wordlab.pages.display.progress import duration
from wordlab.pages.display.text import caption, heading, note
from wordlab.pages.shell.views import View
from wordlab.pages.shell.visitor import workspace

_MOST_ROWS = 40


def show(view: View) -> None:
    teacher = workspace()
    assert isinstance(teacher, ClassWorkspace), "only a class's teacher has this page"
    heading("Running and waiting")
    caption(
        "Long work gives way several times a second to whoever has used the server least. You see the kind of each "
        "piece of work, but never its text or its name. Students find their own label under “Your code”."
    )
    st.fragment(_listing, run_every=2)(teacher)
    caption(teacher.limits)


def _listing(teacher: ClassWorkspace) -> None:
    activities = teacher.activities()
    if not activities:
        note("Nothing is running or waiting.")
    for activity in activities[:_MOST_ROWS]:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            actions.button("Stop", partial(_stop, teacher, activity), [activity.id], icon=":material/stop:")
            st.text(activity.who, width=130)
            st.text(activity.title, width=240)
            st.text(f"Number {activity.place} in the queue" if activity.place else "Running", width=190)
            caption(f"It was asked for {duration(activity.seconds)} ago, and has run for {duration(activity.used)}.")
    if len(activities) > _MOST_ROWS:
        caption(f"These are the oldest {_MOST_ROWS} of {len(activities):,}.")


def _stop(teacher: ClassWorkspace, activity: Activity) -> None:
    teacher.stop_activity(activity.id)
    actions.tell("It is stopping, and its owner will read that you stopped it. A run keeps its epochs so far.")


if __name__ == "__main__":  # a link straight to this page, on a server that nobody has visited yet
    from wordlab.pages.shell.router import route

    route()
