"""Keeping what was made from the lists that were used last."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

# 128 lists of up to 500 terms are kept, 32 of up to 5,000, and 16 longer ones.
_MOST_TERMS, _LISTS_KEPT = (500, 5_000), (128, 32, 16)

_T = TypeVar("_T")


class ListCache(Generic[_T]):
    """An LRU cache for each size of list, so that short lists never push out a long one."""

    def __init__(self, make: Callable[..., _T]) -> None:
        self._caches = [lru_cache(count)(make) for count in _LISTS_KEPT]

    def get(self, *arguments: Hashable, terms: int) -> _T:
        """`make(*arguments)`, for a list of about so many terms."""
        return self._caches[bisect_left(_MOST_TERMS, terms)](*arguments)

    def cache_clear(self) -> None:
        for cache in self._caches:
            cache.cache_clear()
