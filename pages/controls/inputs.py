"""Controls that show one key of the page's view, and change it. Each gives the value that it shows.

`default` stands in while the view leaves the key to the page. `then` is called after a change, to make any others that
must go with it. Streamlit's own `bind` cannot do this: it drops a value that is not on offer yet, or is not drawn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st

from wordlab.engine.reading.spelling import split_words
from wordlab.engine.settings import spelled
from wordlab.engine.value_titles import value_title

from ..language import tr, translated
from ..shell.views import SetupView, link_keys
from ..shell.visit import visit

Choices = (
    Sequence[Any] | Mapping[Any, str]
)  # a mapping gives each a title, a tuple is a setting's values, a list is words
Widget = Callable[..., Any]
Then = Callable[[], object] | None
_serial = count()


@dataclass
class _Drawn:
    page: str
    widget_key: str
    value: Any
    choices: list[Any] | None
    titles: list[str]  # those by which the browser knows the value
    take: Callable[[Any], object]

    def take_change(self) -> None:
        now = st.session_state.get(self.widget_key, self.value)
        is_outdated = self.choices is not None and any(part not in self.choices for part in _parts(now))
        tab = visit()
        if now != self.value and not is_outdated and self.page == tab.page:
            with tab.acting():
                self.value = now
                self.take(now)


def take_changes() -> None:
    """Those whose callbacks a quick second change has cut short."""
    for drawn in list(visit().controls.values()):
        drawn.take_change()


def _parts(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def control(widget: Widget, label: str, name: str, value: Any, take: Callable[[Any], object], **options: Any) -> Any:
    """Draws `widget` showing `value`. A new value goes to `take`, before the next redraw."""
    tab = visit()
    if widget in (st.selectbox, st.multiselect):  # or Streamlit would use English of its own
        options.setdefault("placeholder", tr("Choose…") if options["options"] else tr("Nothing to choose from"))
    if widget is st.multiselect:
        options.setdefault("select_all", False)
    options = {name: translated(each) for name, each in options.items()}
    choices = options.get("options")
    named = _parts(value) if widget in (st.selectbox, st.multiselect) else choices or []
    titles = [options["format_func"](each) for each in named if each is not None]
    last = tab.controls.get(name)
    # A widget keeps its own value for as long as it keeps its key, and the browser knows a choice by its title.
    is_as_drawn = last and st.session_state.get(last.widget_key, last.value) == value and last.titles == titles
    widget_key = last.widget_key if last and is_as_drawn else f"control-{name}-{next(_serial)}"
    drawn = tab.controls[name] = _Drawn(tab.page, widget_key, value, choices, titles, take)
    if widget is st.number_input and options.get("placeholder"):  # it can be cleared only if it starts empty
        st.session_state[widget_key] = value
        options["value"] = None
    elif widget is st.selectbox:
        options["index"] = None if value is None else options["options"].index(value)
    else:
        options["default" if widget in (st.multiselect, st.segmented_control) else "value"] = value
    widget(translated(label), key=widget_key, on_change=drawn.take_change, **options)
    return value


def setter(key: str, default: Any = None, then: Then = None) -> Callable[[Any], None]:
    """A setting that is put back to its default leaves the view."""

    def take(value: Any) -> None:
        view = visit().view
        is_unset = link_keys(type(view))[key].family and spelled(value) == spelled(default)
        visit().show(view.without(key) if is_unset else view.with_key(key, value))
        if then:
            then()

    return take


def offering(choices: Choices) -> dict[str, Any]:
    """A widget's arguments. The titles are made distinct, since the browser sends a title back."""
    titles: dict[Any, str] = {}
    taken = set()
    for place, each in enumerate(choices, 1):
        title = translated(_title(each, choices))
        titles[each] = f"{title} ({place})" if title in taken else title
        taken.add(titles[each])
    return {"options": list(titles), "format_func": titles.get}


def _title(choice: Any, choices: Choices) -> str:
    if isinstance(choices, Mapping):
        return choices[choice]
    return value_title(choice) if isinstance(choices, tuple) else spelled(choice)


def _tell_pins(label: str, key: str, shown: str) -> None:
    if key not in link_keys(SetupView):  # a pin has those from its trainings
        visit().drawing.choices[translated(label)] = shown


def choose(
    label: str,
    key: str,
    choices: Choices,
    default: Any = None,
    widget: Widget = st.selectbox,
    then: Then = None,
    **options: Any,
) -> Any:
    """One of `choices`. A value that is not on offer waits in the view, while the default or the first stands in."""
    offer = offering(choices)
    by_text = {spelled(each): each for each in offer["options"]}
    default = by_text.get(spelled(default), offer["options"][0])
    value = by_text.get(spelled(visit().view.get(key, default)), default)
    _tell_pins(label, key, offer["format_func"](value))
    return control(widget, label, key, value, setter(key, default, then), **offer, **options)


def pick(label: str, key: str, choices: Choices, then: Then = None, **options: Any) -> Any:
    """An id, for buttons to act on. Nothing stands in: while it is not on offer, the box is empty and gives None."""
    wanted = visit().view.get(key)
    value = wanted if wanted in choices else None
    return control(st.selectbox, label, key, value, setter(key, then=then), **offering(choices), **options)


def switch(label: str, key: str, choices: Choices, default: Any = None, **options: Any) -> Any:
    """As a row of buttons. Their titles are read as Markdown, so they must be ours."""
    return choose(label, key, choices, default, st.segmented_control, required=True, **options)


def several(
    label: str, key: str, choices: Choices, default: Sequence[str] = (), then: Then = None, **options: Any
) -> list[str]:
    """Those of the view's choices that are on offer. The others wait in the view."""
    wanted = dict.fromkeys(visit().view.get(key, default))
    value = [each for each in wanted if each in choices][: options.get("max_selections")]
    return control(st.multiselect, label, key, value, setter(key, then=then), **offering(choices), **options)


def text(label: str, key: str, default: str = "", then: Then = None, **options: Any) -> str:
    value = visit().view.get(key, default)
    if value and value != default:
        _tell_pins(label, key, value)
    return control(st.text_input, label, key, value, setter(key, default, then), **options).strip()


def words(
    label: str, key: str, default: Sequence[str] = (), most: int = 60, tidy: Callable[[str], str] = str, **options: Any
) -> list[str]:
    typed = tidy(text(label, key, ", ".join(default), **options))
    return list(dict.fromkeys(split_words(typed)))[:most]


def tick(label: str, key: str, default: bool = False, **options: Any) -> bool:
    value = visit().view.get(key, default)
    _tell_pins(label, key, translated(value_title(value)))
    return control(st.checkbox, label, key, value, setter(key, default), **options)


def slide(label: str, key: str, low: Any, high: Any, **options: Any) -> Any:
    """A value beyond an end waits in the view, and that end stands in."""
    value = min(max(visit().view.get(key), low), high)
    _tell_pins(label, key, spelled(value))
    return control(st.slider, label, key, value, setter(key), min_value=low, max_value=high, **options)
