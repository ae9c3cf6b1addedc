"""The one kind of error that a user is meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from .phrases import Phrase, phrase, with_commas


class WordlabError(Exception):
    """A problem that the user can mend. The message names the cause and the fix, and is made as a `phrase` is."""

    def __init__(self, message: str = "", /, **parts: Any) -> None:
        super().__init__(message if isinstance(message, Phrase) else phrase(message, **parts))


class OptionError(WordlabError):
    """A problem that one option mends. The message names it as the app does, and the command line adds its flag."""

    def __init__(self, message: str, option: str, /, **parts: Any) -> None:
        super().__init__(message, **parts)
        self.option = option


def close_spellings(word: str, known: Iterable[str], most: int = 5) -> list[str]:
    return get_close_matches(word, list(known), n=most, cutoff=0.6)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to follow a message, or nothing if no spelling is close."""
    close = close_spellings(word, known)
    return phrase("Close spellings: {words}.", words=with_commas(close)) if close else ""
