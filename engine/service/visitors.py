"""Which workspace a visitor gets."""

from ..errors import WordlabError
from .classroom.workspace import ClassWorkspace
from .runtime import runtime
from .workspace import Workspace


def is_classroom() -> bool:
    return runtime.classroom is not None


def workspace_for(cookie: str | None) -> Workspace:
    if runtime.classroom is None:
        return Workspace()
    if (visitor := runtime.classroom.login.visitor(cookie)) is None:
        raise WordlabError("This class needs its passphrase. Reload the page to type it.")
    return ClassWorkspace(visitor, runtime.classroom)
