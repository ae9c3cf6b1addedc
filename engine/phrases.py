"""Sentences that the app can translate. To the engine, the command line and the API, each is an English `str`.

A phrase remembers its template and named parts, so it can be made in any thread, cached and shared, and still be shown
in each visitor's language. An f-string or a `+` forgets them: join phrases with the functions here.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any


class Phrase(str):
    template: str
    parts: dict[str, Any]
    many: str = ""  # the template for a `parts["n"]` other than 1, if it differs

    def __str__(self) -> str:
        return self  # so that str(error) is still a phrase


def phrase(template: str, /, **parts: Any) -> str:
    """`template` is a literal, where Babel finds it. Without parts, its braces are ordinary text."""
    made = Phrase(template.format(**parts) if parts else template)
    made.template = template
    made.parts = parts
    return made


def plural(one: str, many: str, n: int, /, **parts: Any) -> str:
    """As in plural("{n} seed", "{n} seeds", 3)."""
    made = Phrase((one if n == 1 else many).format(n=n, **parts))
    made.template = one
    made.many = many
    made.parts = {"n": n, **parts}
    return made


def sentences(*texts: str) -> str:
    """One after another, without those that are empty."""
    said = [text for text in texts if text] or [""]
    return reduce(lambda first, second: phrase("{first} {second}", first=first, second=second), said)


def with_commas(items: Iterable[str]) -> str:
    """a, b, c"""
    items = list(items) or [""]
    if len(items) == 1:
        return items[0]
    middle = len(items) // 2  # halves keep a long list shallow
    return phrase("{first}, {second}", first=with_commas(items[:middle]), second=with_commas(items[middle:]))


def listed(items: Iterable[str]) -> str:
    """a, b and c"""
    items = list(items)
    if len(items) < 2:
        return with_commas(items)
    return phrase("{first} and {last}", first=with_commas(items[:-1]), last=items[-1])
