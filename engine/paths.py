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
                f"{shown} starts in the home folder of a user who is not on this machine. Write the path in full."
            ) from None
    if any(len(name) > _LONGEST_NAME for name in found.parts):
        raise WordlabError(f"A name in the path {shown} is over {_LONGEST_NAME} characters long. Use a shorter one.")
    try:
        found.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise WordlabError(f"Cannot use the path {shown}: {error.strerror}. Check it, and its permissions.") from None
    except ValueError:
        raise WordlabError(f"The path {shown} holds a character that no file's name can. Remove it.") from None
    return found.absolute() if str(found).startswith("~") else found  # so that nobody expands a literal ~ later
