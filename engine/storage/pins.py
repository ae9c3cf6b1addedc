"""The charts and tables that someone has pinned for a report: one file a pin, in a folder of their own."""

import json
import shutil
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import WordlabError
from ..files import folder_bytes, home, patiently, replacing
from ..phrases import phrase
from ..settings import spelled
from .bin import KEPT_DAYS
from .recipe import command, settings_of
from .trained import Trained

FORMAT = 2
COVER_FORMAT = 1
MOST_BYTES = 20_000_000  # of one person's pins
LONGEST_TEXT = 5000
_COVER = "cover/cover.json"  # in a folder, since every file beside the pins is read as one


@dataclass(frozen=True)
class Credit:
    """A training that a figure comes from."""

    name: str
    settings: dict[str, str]
    command: str

    @classmethod
    def of(cls, run: Trained, name: str = "", with_paths: bool = False) -> "Credit":
        settings = {key: spelled(value) for key, value in settings_of(run).items()}
        return cls(name or run.manifest.name, settings, command(run, with_paths))


@dataclass(frozen=True)
class Cell:
    """A table's cell that is more than plain text."""

    text: str
    small: str = ""  # set apart after the text, such as an interval
    tint: str = ""  # a translucent CSS colour
    marked: Sequence[int] = ()  # the places of highlighted words, among those that spaces part
    struck: Sequence[int] = ()  # and of struck-out ones

    def __str__(self) -> str:
        return f"{self.text} {self.small}".strip()


@dataclass(frozen=True)
class Cover:
    title: str = phrase("Wordlab report")
    author: str = ""


@dataclass(frozen=True)
class Pin:
    title: str
    figure: dict[str, Any] | None = None  # in plotly's JSON
    rows: Sequence[Sequence[str | Cell]] | None = None  # of a table, its header first
    note: str = ""
    link: str = ""
    sources: list[Credit] = field(default_factory=list)
    about: str = ""  # what a reader needs to know of it, away from its page
    choices: dict[str, str] = field(default_factory=dict)  # what the page's controls showed, by their labels
    order: float = field(default_factory=time.time)
    removed: float = 0.0  # when, in seconds since 1970; 0 while it is in the report
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Pins:
    def __init__(self, owner: str = "") -> None:
        self._folder = home() / "pins" / (owner or "local")

    def read(self) -> tuple[list[Pin], list[str]]:
        """In order, removed ones too, and a message for each that would not open. A removed pin lasts a week."""
        pins = []
        problems = []
        for path in self._folder.glob("*.json"):
            try:
                pin = _read(path)
            except (OSError, ValueError, TypeError, KeyError, AttributeError):
                problems.append(
                    phrase("The pin {name} is damaged, or from a later Wordlab. It is left as it is.", name=path.name)
                )
                continue
            if pin.removed and time.time() - pin.removed > KEPT_DAYS * 86_400:
                path.unlink(missing_ok=True)
            else:
                pins.append(pin)
        return sorted(pins, key=lambda pin: pin.order), problems

    def add(self, pin: Pin) -> None:
        if folder_bytes(self._folder) + len(json.dumps(asdict(pin))) > MOST_BYTES:
            raise WordlabError(
                "Your pins would take over {megabytes} MB. On the Report page, remove some and discard them.",
                megabytes=MOST_BYTES // 10**6,
            )
        self._write(pin)

    def change(self, id: str, **changes: Any) -> None:
        """As the pin is now, so that two tabs do not undo each other's notes."""
        for pin in self.read()[0]:
            if pin.id == id:
                self._write(replace(pin, **changes))

    def discard(self, ids: list[str]) -> None:
        for pin in self.read()[0]:
            if pin.id in ids and pin.removed:
                with _saving():
                    (self._folder / f"{pin.id}.json").unlink(missing_ok=True)

    def delete_all(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def cover(self) -> Cover:
        """The usual one, until another has been saved."""
        with suppress(OSError, ValueError, TypeError, KeyError):
            saved = json.loads(patiently((self._folder / _COVER).read_bytes))
            if saved["format"] == COVER_FORMAT:
                return Cover(str(saved["title"]), str(saved["author"]))
        return Cover()

    def set_cover(self, cover: Cover) -> None:
        self._save(_COVER, {"format": COVER_FORMAT, **asdict(cover)})

    def _write(self, pin: Pin) -> None:
        self._save(f"{pin.id}.json", {"format": FORMAT, **asdict(pin)})

    def _save(self, name: str, record: dict[str, Any]) -> None:
        with _saving(), replacing(self._folder / name) as scratch:
            scratch.write_text(json.dumps(record), encoding="utf-8")


def _read(path: Path) -> Pin:
    saved = json.loads(patiently(path.read_bytes))
    if saved.pop("format") not in (1, FORMAT):
        raise ValueError("a later format")
    checked = {
        **{name: str(saved[name]) for name in ("title", "note", "link")},
        **{name: float(saved[name]) for name in ("order", "removed")},
        "about": str(saved.get("about", "")),
        "sources": [Credit(**each) for each in saved["sources"]],
        "rows": saved["rows"] and [[_read_cell(cell) for cell in row] for row in saved["rows"]],
        "id": path.stem,
    }
    return Pin(**{**saved, **checked})


def _read_cell(saved: Any) -> str | Cell:
    if not isinstance(saved, dict):
        return str(saved)
    cell = Cell(**saved)
    return replace(cell, marked=tuple(cell.marked), struck=tuple(cell.struck))


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WordlabError(
            "Cannot save the pin: {cause}. Free some space, and try again.", cause=error.strerror
        ) from None
