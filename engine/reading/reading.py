"""What the reader chose for one file, and what it has to say about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..phrases import phrase, with_commas


@dataclass
class Reading:
    file: str
    encoding: str  # or the format, such as PDF, if the file is not plain text
    documents: str  # lines, paragraphs, rows or subtitles
    removed: Counter[str] = field(default_factory=Counter)  # how many of each kind of markup
    remarks: list[str] = field(default_factory=list)  # what was assumed, and how to change it
    warnings: list[str] = field(default_factory=list)  # why the words may be wrong
    is_case_folded: bool = False  # see spelling.case_folded

    def saved(self) -> list[Any]:
        fields = [self.file, self.encoding, [], self.documents]  # the third is no longer used
        return fields if self.is_case_folded else [*fields, dict(self.removed), self.remarks, self.warnings]

    @classmethod
    def from_saved(cls, saved: list[Any]) -> "Reading":
        """The runs that have only the first four fields are those that were saved with full case folding."""
        file, encoding, _, documents, *rest = saved
        removed, remarks, warnings = rest or ({}, [], [])
        return cls(
            str(file),
            str(encoding),
            str(documents),
            Counter({str(kind): int(count) for kind, count in dict(removed).items()}),
            list(map(str, remarks)),
            list(map(str, warnings)),
            is_case_folded=not rest,
        )


def warnings_of(readings: Sequence[Reading], most: int = 5) -> list[str]:
    return list(dict.fromkeys(warning for each in readings for warning in each.warnings))[:most]


def notes_of(readings: Sequence[Reading], most: int = 8) -> list[str]:
    notes = list(dict.fromkeys(remark for each in readings for remark in each.remarks))[:most]
    removed = Counter[str]()
    for each in readings:
        removed.update(each.removed)
    counted = [phrase("{kind} ({count:,})", kind=phrase(kind), count=count) for kind, count in removed.items() if count]
    if counted:
        notes.insert(
            0,
            phrase("Removed as markup: {kinds}. To read it as words, set Markup to keep.", kinds=with_commas(counted)),
        )
    return notes
