"""How a long calculation that has no epochs lets whoever started it pause or stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_step: ContextVar[Callable[[], object]] = ContextVar("on_step", default=lambda: None)


def give_way() -> None:
    """May block, to pause the work, or raise, to end it."""
    _on_step.get()()


@contextmanager
def giving_way_to(on_step: Callable[[], object]) -> Iterator[None]:
    token = _on_step.set(on_step)
    try:
        yield
    finally:
        _on_step.reset(token)
