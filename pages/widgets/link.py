"""Controls whose values outlast a change of page and ride in the address, so that a link restores the view.

The value lives in `kept()`, not in the widget, which Streamlit forgets whenever it is not drawn. A key and its
spelling in the address are a promise to everyone who has saved a link.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from engine.errors import WordlabError
from engine.settings import Spec, spelled


def kept() -> dict[str, Any]:
    """This visit's choices. Set one here, and its control shows it when it is next drawn."""
    return st.session_state.setdefault("kept", {})


def opened(key: str) -> list[str]:
    """What the address said when the visit began."""
    if "opened" not in st.session_state:
        st.session_state.opened = {name: st.query_params.get_all(name) for name in st.query_params}
    return st.session_state.opened.get(key, [])


def publish(key: str, values: Sequence[str]) -> None:
    opened(key)  # read the address before the first change to it
    if st.query_params.get_all(key) != list(values):
        if values:
            st.query_params[key] = list(values)
        else:
            del st.query_params[key]


def value_of(key: str, default: Any, parse: Callable[[list[str]], Any]) -> Any:
    """The visitor's choice, or else the link's, or else the default. A value that does not parse is dropped."""
    if key not in kept() and opened(key):
        with suppress(ValueError, WordlabError):
            kept()[key] = parse(opened(key))
    return kept().get(key, default)


def control(
    widget: Callable[..., Any], label: str, key: str, value: Any, default: Any, linked: bool = True, **options: Any
) -> Any:
    """Draws `widget` showing `value`. Until the visitor changes it, it follows its default, which may change."""
    turns = st.session_state.setdefault("turns", {})
    if st.session_state.get(f"control-{key}-{turns.setdefault(key, 0)}", value) != value:
        turns[key] += 1  # changed from outside, and a widget keeps its own value for as long as it keeps its key
    name = f"control-{key}-{turns[key]}"
    if widget is st.number_input and default is None:  # it can be cleared back to auto only if it starts empty
        st.session_state[name], options["value"] = value, None
    elif widget is st.selectbox:
        options["index"] = options["options"].index(value)
    else:
        options["default" if widget in (st.multiselect, st.segmented_control) else "value"] = value

    def keep() -> None:
        if name in st.session_state:  # a change may arrive just after its control has left the page
            kept()[key] = st.session_state[name]

    widget(label, key=name, on_change=keep, **options)
    if linked:
        values = value if isinstance(value, list) else [value]
        publish(key, [] if value == default else [spelled(each) for each in values] or [""])
    return value


def choose(
    label: str,
    key: str,
    choices: Sequence[Any] | Mapping[Any, str],
    default: Any = None,
    widget: Callable[..., Any] = st.selectbox,
    **options: Any,
) -> Any:
    """One of `choices`; a mapping gives each a title. By default, the first."""
    default = next(iter(choices)) if default not in choices else default
    value = value_of(key, default, lambda texts: {spelled(each): each for each in choices}.get(texts[-1], default))
    titles = dict(choices) if isinstance(choices, Mapping) else {each: spelled(each) for each in choices}
    return control(
        widget,
        label,
        key,
        value if value in choices else default,
        default,
        options=list(choices),
        format_func=titles.get,
        **options,
    )


def switch(
    label: str, key: str, choices: Sequence[Any] | Mapping[Any, str], default: Any = None, **options: Any
) -> Any:
    """As a row of buttons. Their titles are read as Markdown, so they must be ours."""
    return choose(label, key, choices, default, st.segmented_control, required=True, **options)


def several(label: str, key: str, choices: Mapping[str, str], default: Sequence[str] = (), **options: Any) -> list[str]:
    value = [each for each in dict.fromkeys(value_of(key, default, list)) if each in choices]
    return control(
        st.multiselect, label, key, value, list(default), options=list(choices), format_func=choices.get, **options
    )


def text(label: str, key: str, default: str = "", widget: Callable[..., Any] = st.text_input, **options: Any) -> str:
    return control(widget, label, key, value_of(key, default, lambda texts: texts[-1]), default, **options).strip()


def words(label: str, key: str, default: Sequence[str] = (), **options: Any) -> list[str]:
    typed = text(label, key, ", ".join(default), **options)
    return list(dict.fromkeys(typed.replace("，", " ").replace("、", " ").replace(",", " ").split()))[:60]


def tick(label: str, key: str, default: bool = False, **options: Any) -> bool:
    return control(st.checkbox, label, key, value_of(key, default, lambda texts: texts[-1] == "on"), default, **options)


def slide(label: str, key: str, low: Any, high: Any, default: Any, **options: Any) -> Any:
    spec = Spec(default, label, "", type(default), low=low, high=high)
    value = min(max(value_of(key, default, lambda texts: spec.parse(key, texts[-1])), low), high)
    return control(st.slider, label, key, value, default, min_value=low, max_value=high, **options)
