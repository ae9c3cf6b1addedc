"""The one glossary, from text/LANGUAGE/glossary.md, and the marking of its terms in any text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from html import escape

from ..language import language
from .course import NAMES, file_text, prose

_QUOTED = r"“[^”]*”"  # how we show a user's own words
# Maths, code, links and italics.
_NOT_PROSE = r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|\[[^]]*\]\([^)]*\)|(?<!\*)\*[^*\s][^*]*\*(?!\*)"
_BOLD = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|`[^`]*`|\*\*(?P<bold>[^*\s].*?)\*\*(?!\*)", re.DOTALL)
# Chinese has no spaces, so a word may begin or end on either side of any of its characters.
_HAN = r"[\u3400-\u9fff]"
_START = rf"(?:(?<![\w-])|(?<={_HAN})|(?={_HAN}))"
_END = rf"(?:(?![\w-])|(?<={_HAN})|(?={_HAN}))"


@dataclass(frozen=True)
class GlossaryEntry:
    name: str
    lesson: int
    meaning: str


def terms() -> dict[str, GlossaryEntry]:
    """Those of the visitor's language, by each of their spellings, in lower case."""
    return _terms(language())


@cache
def _terms(code: str) -> dict[str, GlossaryEntry]:
    numbers = {name: number for number, name in NAMES.items()}
    lines = file_text("glossary", code).splitlines()
    rows = [line.strip("|").split("|") for line in lines if line.startswith("|")]
    found = {}
    for spellings, lesson, meaning in rows[2:]:
        names = [each.strip() for each in spellings.split(",")]
        term = GlossaryEntry(names[0], numbers[lesson.strip()], meaning.strip())
        found.update({name.lower(): term for name in names})
    return found


@cache
def _pattern(code: str, skipped: str) -> re.Pattern[str]:
    longest_first = sorted(_terms(code), key=len, reverse=True)
    spellings = "|".join(r"\s+".join(map(re.escape, each.split())) for each in longest_first)
    return re.compile(rf"{skipped}|{_START}(?P<term>{spellings})s?{_END}", re.IGNORECASE | re.DOTALL)


def first_uses(text: str, is_markdown: bool = False) -> Iterator[tuple[re.Match[str], GlossaryEntry]]:
    """Quoted words are never terms. Nor, in Markdown, are words in italics, which are examples."""
    code = language()
    skipped = f"{_QUOTED}|{_NOT_PROSE}" if is_markdown else _QUOTED
    seen = set()
    for match in _pattern(code, skipped).finditer(text):
        term = _terms(code).get(" ".join((match["term"] or "").lower().split()))
        if term and term not in seen:
            seen.add(term)
            yield match, term


def glossed(text: str, is_markdown: bool = False) -> str:
    """With each term's first use marked for shell/glossary.js. Plain text comes out as HTML, safely escaped."""
    if is_markdown:
        text = _BOLD.sub(_as_strong, text)
    rest: Callable[[str], str] = str if is_markdown else escape
    pieces = []
    done = 0
    for match, term in first_uses(text, is_markdown):
        title = prose(NAMES[term.lesson]).title
        about = f'data-term="{escape(term.name)}" data-meaning="{escape(term.meaning)}"'
        where = f'data-lesson="{term.lesson}" data-title="{escape(title)}"'
        pieces += [rest(text[done : match.start()]), f'<span class="wl-term" {about} {where}>{rest(match[0])}</span>']
        done = match.end()
    return "".join([*pieces, rest(text[done:])])


def _as_strong(match: re.Match[str]) -> str:
    """Markdown would show the asterisks of a ** between a tag and a letter, as around a bold term in Chinese."""
    return f"<strong>{match['bold']}</strong>" if match["bold"] else match[0]
