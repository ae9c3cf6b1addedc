"""The charts and tables that someone has pinned for a report: one file a pin, in a folder of their own."""

import json
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import WordlabError
from ..files import folder_bytes, home, patiently, replacing
from ..settings import spelled
from .bin import KEPT_DAYS
from .recipe import command, settings_of
from .trained import Trained

FORMAT = 1
MOST_BYTES = 20_000_000  # of one person's pins
LONGEST_TEXT = 5000


@dataclass(frozen=True)
class Source:
    """A training that a figure comes from."""

    name: str
    settings: dict[str, str]
    command: str

    @classmethod
    def of(cls, run: Trained, name: str = "", with_paths: bool = False) -> "Source":
        settings = {key: spelled(value) for key, value in settings_of(run).items()}
        return cls(name or run.manifest.name, settings, command(run, with_paths))


@dataclass(frozen=True)
class Pin:
    title: str
    figure: dict[str, Any] | None = None  # in plotly's JSON
    rows: list[list[str]] | None = None  # of a table, its header first
    note: str = ""
    link: str = ""
    sources: list[Source] = field(default_factory=list)
    about: str = ""  # what a reader needs to know of it, away from its page
    order: float = field(default_factory=time.time)
    removed: float = 0.0  # when, in seconds since 1970; 0 while it is in the report
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Pins:
    def __init__(self, owner: str = "") -> None:
        self._folder = home() / "pins" / (owner or "local")

    def read(self) -> tuple[list[Pin], list[str]]:
        """In order, removed ones too, and a message for each that would not open. A removed pin lasts a week."""
        pins, problems = [], []
        for path in self._folder.glob("*.json"):
            try:
                pin = _read(path)
            except (OSError, ValueError, TypeError, KeyError, AttributeError):
                problems.append(f"The pin {path.name} is damaged, or from a later Wordlab. It is left as it is.")
                continue
            if pin.removed and time.time() - pin.removed > KEPT_DAYS * 86_400:
                path.unlink(missing_ok=True)
            else:
                pins.append(pin)
        return sorted(pins, key=lambda pin: pin.order), problems

    def add(self, pin: Pin) -> None:
        if folder_bytes(self._folder) + len(json.dumps(asdict(pin))) > MOST_BYTES:
            raise WordlabError(
                f"Your pins would take over {MOST_BYTES // 10**6} MB. On the Report page, remove some and discard them."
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

    def _write(self, pin: Pin) -> None:
        with _saving(), replacing(self._folder / f"{pin.id}.json") as scratch:
            scratch.write_text(json.dumps({"format": FORMAT, **asdict(pin)}), encoding="utf-8")


def _read(path: Path) -> Pin:
    saved = json.loads(patiently(path.read_bytes))
    if saved.pop("format") != FORMAT:
        raise ValueError("a later format")
    checked = {
        **{name: str(saved[name]) for name in ("title", "note", "link")},
        **{name: float(saved[name]) for name in ("order", "removed")},
        "about": str(saved.get("about", "")),
        "sources": [Source(**each) for each in saved["sources"]],
        "id": path.stem,
    }
    return Pin(**{**saved, **checked})


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WordlabError(f"Cannot save the pin: {error.strerror}. Free some space, and try again.") from None
