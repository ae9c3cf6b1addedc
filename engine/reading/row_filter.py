"""Choosing a table's rows by another column: label=good, label=good|fair, label!=bad, year<1900."""

import operator
import re
from collections import Counter
from dataclasses import dataclass, field

from ..errors import OptionError
from ..phrases import phrase, with_commas
from .spelling import normalise

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TESTS = ("=", "!=", *_ORDERS)
_FORM = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*", re.DOTALL)


@dataclass
class RowFilter:
    """It counts the rows that it is asked about, so as to say what it kept."""

    column: str
    test: str
    value: str
    kept: int = 0
    asked: int = 0
    _seen: Counter[str] = field(default_factory=Counter)  # the first few values

    @classmethod
    def parse(cls, where: str) -> "RowFilter":
        if not (found := _FORM.fullmatch(where)):
            raise OptionError(
                "“Only rows where” needs a column, one of {tests} and a value, such as label=good, and not {where!r}.",
                "where",
                tests=" ".join(TESTS),
                where=where,
            )
        return cls(found[1].strip("\"'"), found[2].replace("==", "="), found[3].strip("\"'"))

    def __str__(self) -> str:
        return f"{self.column}{self.test}{self.value}"

    def keeps(self, cell: str) -> bool:
        if len(self._seen) < 12:
            self._seen[cell.strip()[:30]] += 1
        is_kept = self._passes(_comparable(cell))
        self.asked += 1
        self.kept += is_kept
        return is_kept

    def _passes(self, cell: float | str) -> bool:
        """Numbers are compared as numbers. All else is compared as text, which puts dates like 2024-03-14 in order."""
        if self.test not in _ORDERS:
            is_listed = any(cell == _comparable(each) for each in (self.value, *self.value.split("|")))
            return is_listed == (self.test == "=")
        value = _comparable(self.value)
        if isinstance(value, float) and isinstance(cell, str) and re.match(r"\d{4}-\d\d-\d\d", cell):
            cell = float(cell[:4])  # a date, against a year
        return cell != "" and type(cell) is type(value) and bool(_ORDERS[self.test](cell, value))

    def outcome(self, name: str) -> str:
        """A sentence on what was kept, or an error if nothing was."""
        if not self.asked:
            raise OptionError("{name} is not a table with rows, so leave “Only rows where” empty.", "where", name=name)
        if not self.kept:
            raise OptionError(
                "No row of {name} has {test}. Change “Only rows where”. That column starts with: {values}.",
                "where",
                name=name,
                test=str(self),
                values=with_commas(self._seen),
            )
        return phrase(
            "Kept the {kept:,} of {asked:,} rows where {test}.", kept=self.kept, asked=self.asked, test=str(self)
        )


def _comparable(cell: str) -> float | str:
    cell = cell.strip()
    if re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)", cell):
        return float(cell.replace(",", "."))
    return (cell.lower() if cell.isascii() else normalise(cell)).removesuffix(" 00:00:00")  # Excel's dates have times
