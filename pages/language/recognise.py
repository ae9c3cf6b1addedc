"""From an English message back to its phrase. Runs store their warnings and failures as text, as earlier ones did."""

import re
from functools import cache
from string import Formatter

from wordlab.engine.phrases import Phrase, phrase, plural, sentences

from .catalogues import messages_of

_LONGEST = 2000  # characters; matching takes more than linear time
_FEWEST_LETTERS = 12  # a template with fewer, such as "{first} and {last}", would match a user's own words
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) ")


class _AsWritten(str):
    """A part that has been formatted already."""

    def __format__(self, _spec: str) -> str:
        return str.__str__(self)

    __repr__ = str.__str__


def as_phrase(message: str, code: str) -> str:
    """What is not in that language's catalogue stays as it is."""
    if len(message) > _LONGEST:
        return message
    pieces = _BETWEEN_SENTENCES.split(message)
    found = []
    while pieces:
        starts = ((count, _match(" ".join(pieces[:count]), code)) for count in range(1, len(pieces) + 1))
        count, first = next(((count, match) for count, match in starts if match), (1, pieces[0]))
        found.append(first)
        pieces = pieces[count:]
    is_known = any(isinstance(each, Phrase) for each in found)
    return sentences(*found) if is_known else message


def _match(text: str, code: str) -> str | None:
    if text in messages_of(code):
        return phrase(text)
    for pattern, forms in _patterns(code):
        if match := pattern.fullmatch(text):
            parts = {name: _match(part, code) if " " in part else None for name, part in match.groupdict().items()}
            parts = {name: part or _AsWritten(match[name]) for name, part in parts.items()}
            if len(forms) == 1:
                return phrase(forms[0], **parts)
            count = re.sub(r"\D", "", parts.pop("n", None) or "1")
            return plural(forms[0], forms[1], int(count or 1), **parts)
    return None


@cache
def _patterns(code: str) -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    """Those of the templates that have parts, the longest first."""
    found = []
    for message in messages_of(code):
        forms = tuple(message.id) if message.pluralizable else (str(message.id),)
        for form in forms:
            if "{" in form and len(re.findall(r"[a-z]", re.sub(r"\{.*?\}", "", form))) >= _FEWEST_LETTERS:
                found.append((_pattern(form), forms))
    return sorted(found, key=lambda each: -len(each[0].pattern))


def _pattern(template: str) -> re.Pattern[str]:
    pieces = []
    seen = set()
    for literal, name, _spec, _conversion in Formatter().parse(template):
        pieces.append(re.escape(literal))
        if name:
            pieces.append(".+?" if name in seen else f"(?P<{name}>.+?)")
            seen.add(name)
    return re.compile("".join(pieces), re.DOTALL)
