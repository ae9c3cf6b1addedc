"""Remembering results in memory, for all of a server's visitors at once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

F = TypeVar("F", bound=Callable[..., Any])


def memo(most: int, size: Callable[[Any], float] | None = None) -> Callable[[F], F]:
    """Keep the `most` latest results, or as many as add up to `most` by `size`. Callers that ask at once share
    one computation. An argument with a `key` is known by it, so that the memo keeps no corpus alive."""

    def remember(function: F) -> F:
        results: LRUCache[Hashable, Any] = LRUCache(most, size)
        return cast(
            F,
            cached(results, lambda *a, **k: (key_of(a), key_of(tuple(k.items()))), condition=threading.Condition())(
                function
            ),
        )

    return remember


def key_of(value: Any) -> Hashable:
    return tuple(map(key_of, value)) if isinstance(value, list | tuple) else getattr(value, "key", value)
