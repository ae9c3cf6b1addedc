"""Remembering results in memory, for all of a server's visitors at once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

F = TypeVar("F", bound=Callable[..., Any])

_USUAL_BYTES = 1e9  # what the caches that go by size add up to, on a personal machine
_weight = 1.0  # of a byte in those caches
_clearers: list[Callable[[], None]] = []


def memo(most: int, size: Callable[[Any], float] | None = None) -> Callable[[F], F]:
    """Keep the `most` latest results, or as many as add up to `most` by `size`. Callers that ask at once share
    one computation. An argument with a `key` is known by it, so that the memo keeps no corpus alive."""

    def remember(function: F) -> F:
        results: LRUCache[Hashable, Any] = sized_cache(most, size) if size else LRUCache(most)
        remembering = cached(results, _key_of_call, condition=threading.Condition())(function)
        on_forgetting(remembering.cache_clear)
        return cast(F, remembering)

    return remember


def sized_cache(most: int, size: Callable[[Any], float]) -> LRUCache[Any, Any]:
    """One that `limit_memory` shrinks. It always has room for its latest value."""
    return LRUCache(most, lambda value: min(_weight * size(value), most))


def limit_memory(most_bytes: float) -> None:
    """Shrink all the caches that go by size alike, to about this much in all."""
    global _weight
    _weight = max(1.0, _USUAL_BYTES / most_bytes)


def on_forgetting(clear: Callable[[], None]) -> None:
    _clearers.append(clear)


def forget_all() -> None:
    for clear in _clearers:
        clear()


def _key_of_call(*arguments: Any, **options: Any) -> Hashable:
    return key_of(arguments), key_of(tuple(options.items()))


def key_of(value: Any) -> Hashable:
    return tuple(map(key_of, value)) if isinstance(value, list | tuple) else getattr(value, "key", value)
