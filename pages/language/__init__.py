"""The visitor's language. A language is its catalogue, CODE.po in this folder, and its lessons.

Write `tr("A whole sentence about {word}.", word=word)` where text is shown. Text that is made at import, in another
thread or for a cache is a `phrase`, which `translated` renders for each visitor.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from wordlab.engine.phrases import Phrase, phrase

from .catalogues import ENGLISH, catalogue, languages
from .recognise import as_phrase

_chosen: ContextVar[str] = ContextVar("language", default="")
_of_visitor: Callable[[], str] = lambda: ENGLISH  # noqa: E731


def follow(of_visitor: Callable[[], str]) -> None:
    """The app says how to find the visitor's language. Charts in a notebook have no visitor, and stay English."""
    global _of_visitor
    _of_visitor = of_visitor


def language() -> str:
    return _chosen.get() or _of_visitor()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For text that is made outside a redraw, such as a download's."""
    token = _chosen.set(code)
    try:
        yield
    finally:
        _chosen.reset(token)


def best_language(wishes: Iterable[str | None]) -> str:
    """For tags such as zh-CN, the most wanted first."""
    codes = (wish.strip().lower().replace("_", "-").partition("-")[0] for wish in wishes if wish)
    return next((code for code in codes if code in languages()), ENGLISH)


def tr(template: str, /, **parts: Any) -> str:
    """`template` is a literal, where Babel finds it."""
    return translated(phrase(template, **parts))


def translated(text: Any) -> Any:
    """A phrase, in the visitor's language. Anything else, such as a user's word, comes back as it is."""
    if not isinstance(text, Phrase):
        return text
    messages = catalogue(language())
    if text.many:
        template = messages.ngettext(text.template, text.many, text.parts["n"])
    else:
        template = messages.gettext(text.template) if text.template else ""
    parts = {name: translated(part) for name, part in text.parts.items()}
    return template.format(**parts) if parts else template


def recognised(message: str) -> str:
    """As `translated`, also for a message of ours that was stored, or came from another process, as plain English."""
    has_parts = isinstance(message, Phrase) and message.parts
    if has_parts or language() == ENGLISH:
        return translated(message)
    return translated(as_phrase(message, language()))
