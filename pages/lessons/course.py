"""The lessons in the order in which they are shown, and the words of each.

A lesson is a module in this folder, with `show(lesson)`, and a Markdown file of the same name in text/LANGUAGE/:

    # The title
    <!-- step: NAME -->  Prose. The steps are shown in the file's order, each with room for a figure beside it.
    <!-- learned -->     What was learned.
    <!-- question -->    A question, and
    <!-- answer -->      its answer.
    <!-- NAME -->        A caption: whole sentences of plain text, with {named} parts.

A line break inside a paragraph is shown as a space, so a language without spaces keeps each paragraph on one line.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wordlab.engine.phrases import phrase

from ..language import language, tr
from ..language.catalogues import ENGLISH

TEXT = Path(__file__).with_name("text")
_PART_TITLES = {"Basics": phrase("Basics"), "Beyond": phrase("Beyond")}
# Each lesson's number is its address, and never changes.
PARTS = {
    "Basics": {12: "vectors", 1: "counts", 13: "short_vectors", 14: "steps", 15: "analogies"},
    "GloVe": {2: "ratios", 3: "derivation", 4: "weighting", 5: "word2vec"},
    "WordRank": {6: "ranking", 7: "giving_up", 9: "ladder", 8: "robustness"},
    "Beyond": {10: "bias", 11: "change", 16: "transformers"},
}
NAMES = {number: name for part in PARTS.values() for number, name in part.items()}
_MARKER = re.compile(r"^<!-- (.+?) -->", re.MULTILINE)
_STEP = "step: "


@dataclass(frozen=True)
class Prose:
    title: str
    steps: dict[str, str]
    parts: dict[str, str]  # all but the steps


def file_text(name: str, code: str) -> str:
    """English stands in for a file that has not been translated."""
    path = TEXT / code / f"{name}.md"
    if not path.exists():
        path = TEXT / ENGLISH / path.name
    return path.read_text(encoding="utf-8")


def prose(name: str) -> Prose:
    """In the visitor's language."""
    return _prose(name, language())


@cache
def _prose(name: str, code: str) -> Prose:
    title, *pieces = _MARKER.split(file_text(name, code))
    marked = {marker: text.strip() for marker, text in zip(pieces[::2], pieces[1::2], strict=True)}
    steps = {marker.removeprefix(_STEP): text for marker, text in marked.items() if marker.startswith(_STEP)}
    parts = {marker: text for marker, text in marked.items() if not marker.startswith(_STEP)}
    return Prose(title.removeprefix("#").strip(), steps, parts)


def titles() -> dict[int, str]:
    """By number, in the order shown."""
    return {
        number: tr("{part} {place}: {title}", part=_PART_TITLES.get(part, part), place=place, title=prose(name).title)
        for part, lessons in PARTS.items()
        for place, (number, name) in enumerate(lessons.items(), 1)
    }
