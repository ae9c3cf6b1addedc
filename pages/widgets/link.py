"""Controls whose values outlast a change of page and ride in the address, so that a link restores the view.

The value lives in `kept()`, not in the widget, which Streamlit forgets whenever it is not drawn. A key belongs to the
page that uses it, unless shell/keys.py shares it.
"""

import base64
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from wordlab.engine.errors import WordlabError
from wordlab.engine.reading.spelling import split_words
from wordlab.engine.settings import Spec, spelled

from ..shell.keys import SHARED_KEYS, SHARED_LINK_KEYS, UndeclaredKey, is_among
from ..shell.visit import Slot, Visit, visit

Choices = Sequence[Any] | Mapping[Any, str]  # a mapping gives each a title
_LISTED = 40  # words; a longer selection is compressed
_PACKED = "zip "  # no word holds a space
_MOST_UNPACKED = 2**20  # bytes


class Kept(MutableMapping[str, Any]):
    """One page's own values, and the shared ones."""

    def __init__(self, tab: Visit, page: str) -> None:
        self._values, self._page = tab.kept, page

    def slot(self, key: str) -> Slot:
        return "" if is_among(key, SHARED_KEYS) else self._page, key

    def __getitem__(self, key: str) -> Any:
        return self._values[self.slot(key)]

    def __setitem__(self, key: str, value: Any) -> None:
        self._values[self.slot(key)] = value

    def __delitem__(self, key: str) -> None:
        del self._values[self.slot(key)]

    def __iter__(self) -> Iterator[str]:
        return iter([key for page, key in self._values if page in ("", self._page)])

    def __len__(self) -> int:
        return len(list(iter(self)))


def kept(page: str = "") -> Kept:
    """This visit's choices on this page, or on the one named. Set one, and its control shows it when next drawn."""
    tab = visit()
    return Kept(tab, page or tab.page)


def opened(key: str) -> list[str]:
    """What the address said when the visit began, if that was meant for this page."""
    tab = visit()
    is_ours = is_among(key, SHARED_LINK_KEYS) or (tab.page == tab.first_page and is_among(key, tab.link_keys))
    return tab.address.get(key, []) if is_ours else []


def forget(key: str) -> None:
    """Drop the visitor's choice and the link's, so that the control is back on its default."""
    kept().pop(key, None)
    if opened(key):
        del visit().address[key]


def publish(key: str, values: Sequence[str]) -> None:
    tab = visit()
    if not is_among(key, (*tab.link_keys, *SHARED_LINK_KEYS)):
        warnings.warn(f"Add {key!r} to LINK_KEYS in pages/{tab.page}.py.", UndeclaredKey, stacklevel=2)
    if st.query_params.get_all(key) != list(values):
        if values:
            st.query_params[key] = list(values)
        else:
            del st.query_params[key]


def address(url: str) -> str:
    """The page's address with its query, as it now is."""
    query = urlencode({key: st.query_params.get_all(key) for key in st.query_params}, doseq=True)
    return f"{url}?{query}" if query else url


def value_of(key: str, default: Any, parse: Callable[[list[str]], Any]) -> Any:
    """The visitor's choice, or else the link's, or else the default. A value that does not parse is dropped."""
    values = kept()
    if drawn := visit().controls.get(values.slot(key)):
        _take_change(drawn, values, key)  # in case a quick second change cut its callback short
    if key not in values and opened(key):
        with suppress(ValueError, WordlabError):
            values[key] = parse(opened(key))
    return values.get(key, default)


@dataclass
class _Drawn:
    name: str  # the widget's key
    turn: int
    value: Any
    choices: list[Any] | None
    titles: list[str]  # those by which the browser knows the value


def _take_change(drawn: _Drawn, values: Kept, key: str) -> None:
    now = st.session_state.get(drawn.name, drawn.value)  # a change may arrive just after its control has left the page
    parts = now if isinstance(now, list | tuple) else [now]
    is_outdated = drawn.choices is not None and any(part not in drawn.choices for part in parts)
    if now != drawn.value and not is_outdated:
        values[key] = drawn.value = now


def control(
    widget: Callable[..., Any], label: str, key: str, value: Any, default: Any, linked: bool = True, **options: Any
) -> Any:
    """Draws `widget` showing `value`, which is left out of the address while it equals `default`."""
    values, controls, choices = kept(), visit().controls, options.get("options")
    slot, parts = values.slot(key), list(value) if isinstance(value, list | tuple) else [value]
    named = parts if widget in (st.selectbox, st.multiselect) else choices or []
    titles = [options.get("format_func", str)(each) for each in named if each is not None]
    last = controls.get(slot)
    # A widget keeps its own value for as long as it keeps its key, and the browser knows a choice by its title.
    turn = last.turn + (st.session_state.get(last.name, last.value) != value or last.titles != titles) if last else 0
    drawn = controls[slot] = _Drawn(f"control-{slot[0]}-{key}-{turn}", turn, value, choices, titles)
    if widget is st.number_input and default is None:  # it can be cleared back to auto only if it starts empty
        st.session_state[drawn.name], options["value"] = value, None
    elif widget in (st.selectbox, st.radio):
        options["index"] = options["options"].index(value) if value in options["options"] else None
    else:
        options["default" if widget in (st.multiselect, st.segmented_control, st.pills) else "value"] = value
    widget(label, key=drawn.name, on_change=partial(_take_change, drawn, values, key), **options)
    if linked:
        publish(key, [] if value == default else [spelled(each) for each in parts] or [""])
    return value


def _titles(choices: Choices) -> dict[Any, str]:
    """All distinct, since the browser sends a title back."""
    titles, taken = dict[Any, str](), set[str]()
    for at, each in enumerate(choices, 1):
        title = choices[each] if isinstance(choices, Mapping) else spelled(each)
        titles[each] = f"{title} ({at})" if title in taken else title
        taken.add(titles[each])
    return titles


def _wanted(key: str) -> str | None:
    """A choice as the address spells it, whether or not it is on offer now."""
    value = value_of(key, None, lambda texts: texts[-1])
    return spelled(value) if key in kept() else None


def choose(
    label: str,
    key: str,
    choices: Choices,
    default: Any = None,
    widget: Callable[..., Any] = st.selectbox,
    linked: bool = True,
    **options: Any,
) -> Any:
    """One of `choices`, for a view or a setting; by default the first. Until it is touched, it follows its default.
    A wanted value that is not on offer waits in the address, and the default stands in."""
    titles, wanted = _titles(choices), _wanted(key)
    by_text: dict[str | None, Any] = {spelled(each): each for each in titles}
    default = by_text.get(spelled(default), next(iter(titles)))
    value = by_text.get(wanted, default)
    if wanted in by_text:
        kept()[key] = value  # in its own type
    control(widget, label, key, value, default, False, options=list(titles), format_func=titles.get, **options)
    if linked:
        publish(key, [] if wanted is None or wanted == spelled(default) else [wanted])
    return value


def pick(label: str, key: str, choices: Choices, default: Any = None, linked: bool = True, **options: Any) -> Any:
    """One of `choices`, for buttons to act on. It stays on the id that it first showed, however the list changes.
    While that one is not in the list, the box is empty and the result is None."""
    titles, wanted = _titles(choices), _wanted(key)
    if wanted is None and titles:
        kept()[key] = default if default in titles else next(iter(titles))
        wanted = spelled(kept()[key])
    value = next((each for each in titles if spelled(each) == wanted), None)
    control(st.selectbox, label, key, value, None, False, options=list(titles), format_func=titles.get, **options)
    if linked:
        publish(key, [] if wanted is None else [wanted])
    return value


def switch(label: str, key: str, choices: Choices, default: Any = None, **options: Any) -> Any:
    """As a row of buttons. Their titles are read as Markdown, so they must be ours."""
    return choose(label, key, choices, default, st.segmented_control, required=True, **options)


def several(
    label: str, key: str, choices: Mapping[str, str], default: Sequence[str] = (), linked: bool = True, **options: Any
) -> list[str]:
    """Those of the wanted choices that are on offer. The others wait in the address."""
    titles, wanted = _titles(choices), [each for each in dict.fromkeys(value_of(key, default, list)) if each]
    value = [each for each in wanted if each in titles][: options.get("max_selections")]
    control(st.multiselect, label, key, value, default, False, options=list(titles), format_func=titles.get, **options)
    if linked:
        publish(key, [] if wanted == list(default) else wanted or [""])
    return value


def selection(key: str) -> list[str]:
    """Words that were picked in a chart or a table, which sets `kept()[key]`. Any number fit in the address."""
    picked = list(value_of(key, [], _unpacked))
    if len(picked) > _LISTED:
        publish(key, [_PACKED + base64.urlsafe_b64encode(zlib.compress("\n".join(picked).encode(), 9)).decode()])
    else:
        publish(key, picked)
    return picked


def _unpacked(texts: list[str]) -> list[str]:
    if not texts[0].startswith(_PACKED):
        return texts
    try:
        packed = base64.urlsafe_b64decode(texts[0].removeprefix(_PACKED))
        return zlib.decompressobj().decompress(packed, _MOST_UNPACKED).decode().split("\n")
    except zlib.error as error:
        raise ValueError(error) from None


def text(label: str, key: str, default: str = "", widget: Callable[..., Any] = st.text_input, **options: Any) -> str:
    return control(widget, label, key, value_of(key, default, lambda texts: texts[-1]), default, **options).strip()


def words(
    label: str, key: str, default: Sequence[str] = (), most: int = 60, tidy: Callable[[str], str] = str, **options: Any
) -> list[str]:
    typed = tidy(text(label, key, ", ".join(default), **options))
    return list(dict.fromkeys(split_words(typed)))[:most]


def tick(label: str, key: str, default: bool = False, **options: Any) -> bool:
    return control(st.checkbox, label, key, value_of(key, default, lambda texts: texts[-1] == "on"), default, **options)


def slide(label: str, key: str, low: Any, high: Any, default: Any, linked: bool = True, **options: Any) -> Any:
    """A wanted value beyond an end waits in the address, and that end stands in."""
    spec = Spec(default, label, "", type(default))
    wanted = value_of(key, default, lambda texts: spec.parse(key, texts[-1]))
    value = min(max(wanted, low), high)
    control(st.slider, label, key, value, default, False, min_value=low, max_value=high, **options)
    if linked:
        publish(key, [] if wanted == default else [spelled(wanted)])
    return value
