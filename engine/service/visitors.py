"""Which workspace a visitor gets."""

import time

from ..errors import WordlabError
from .classroom.login import Visitor, visitor_id
from .classroom.workspace import ClassWorkspace
from .public.workspace import PublicWorkspace
from .runtime import Runtime, runtime
from .workspace import Workspace


def is_shared() -> bool:
    """Whether this process serves a class or the public, and so may listen to the network."""
    return runtime.classroom is not None


def workspace_for(secret: str, runtime: Runtime = runtime) -> Workspace:
    """`secret` is a class's pass, or any text that only this visitor's browser knows."""
    if runtime.demo:
        visitor = Visitor(visitor_id(secret), is_teacher=False)
        runtime.demo.enter(visitor.id)
        return PublicWorkspace(visitor, runtime.demo)
    if runtime.classroom is None:
        return Workspace()
    assert runtime.classroom.login
    if (member := runtime.classroom.login.visitor(secret)) is None:
        raise WordlabError("This class needs its passphrase. Reload the page to type it.")
    runtime.classroom.last_seen[member.id] = time.monotonic()
    return ClassWorkspace(member, runtime.classroom, runtime)
