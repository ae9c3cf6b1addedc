"""Whose a run is, kept in access.json beside it. It is no part of an exported run."""

import json
from dataclasses import dataclass

from ...errors import WordlabError
from ...files import replacing
from ...storage.run import Run

FORMAT = 1


@dataclass(frozen=True)
class Access:
    """A run with no owners, such as one trained before class, is the teacher's."""

    owners: frozenset[str] = frozenset()  # all who asked for this very training
    shared_by: str = ""  # who opened it to the whole class, if anyone

    @property
    def sharer(self) -> str:
        """Sharing rests while whoever shared the run has it in their bin, and comes back if they restore it."""
        return self.shared_by if self.shared_by in self.owners else ""

    @classmethod
    def of(cls, run: Run) -> "Access":
        """A file that is missing, damaged or from a later release opens the run to no student."""
        try:
            saved = json.loads((run.folder / "access.json").read_bytes())
            return cls(frozenset(saved["owners"]), str(saved["shared_by"])) if saved["format"] == FORMAT else cls()
        except (OSError, ValueError, KeyError, TypeError):
            return cls()

    def save(self, run: Run) -> None:
        try:
            with replacing(run.folder / "access.json") as scratch:
                scratch.write_text(
                    json.dumps({"format": FORMAT, "owners": sorted(self.owners), "shared_by": self.shared_by})
                )
        except OSError as error:
            raise WordlabError(
                "The server could not save that ({cause}). Tell whoever runs it.", cause=error.strerror
            ) from None
