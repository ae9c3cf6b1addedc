"""Paths that a user typed or passed in."""

import os
from pathlib import Path

from .errors import WordlabError

_LONGEST_NAME = 255  # characters, on every common file system


def user_path(path: str | os.PathLike[str]) -> Path:
    """The path with ~ filled in. It need not exist, but it is one that `exists()` and `is_file()` can be asked of."""
    typed = os.fspath(path)
    shown = repr(typed if len(typed) <= 80 else f"{typed[:40]}…{typed[-20:]}")
    try:
        found = Path(typed).expanduser() if typed.startswith("~") else Path(typed)
    except RuntimeError:
        found = Path(typed)
        if not os.path.lexists(found.parts[0]):
            raise WordlabError(
                "{path} starts in the home folder of a user who is not on this machine. Write the path in full.",
                path=shown,
            ) from None
    if any(len(name) > _LONGEST_NAME for name in found.parts):
        raise WordlabError(
            "A name in the path {path} is over {limit} characters long. Use a shorter one.",
            path=shown,
            limit=_LONGEST_NAME,
        )
    try:
        found.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise WordlabError(
            "Cannot use the path {path}: {cause}. Check it, and its permissions.", path=shown, cause=error.strerror
        ) from None
    except ValueError:
        raise WordlabError(
            "The path {path} holds a character that no file's name can. Remove it.", path=shown
        ) from None
    return found.absolute() if str(found).startswith("~") else found  # so that nobody expands a literal ~ later
