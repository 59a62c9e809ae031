"""A keyed priority queue, so that the models can say "the first" and stay fast."""

import heapq
import itertools
from typing import Any, TypeVar

Value = TypeVar("Value")
Rank = tuple[int, ...]


class Ranked(dict[str, Value]):
    """Values by key, lowest rank first. Equal ranks keep the order in which they were put. Only
    `put` and `remove` may change it."""

    def __init__(self) -> None:
        # (*rank, turn, key): flat, and without the value, so that the cycle collector ignores it.
        self._entries: dict[str, tuple[Any, ...]] = {}
        self._heap: list[tuple[Any, ...]] = []  # removed entries too, until they come to the top
        self._turns = itertools.count()

    def put(self, key: str, value: Value, rank: Rank) -> None:
        """The value replaces any under its key, and goes behind the others of its rank."""
        self.remove(key)
        self[key] = value
        self._entries[key] = entry = (*rank, next(self._turns), key)
        heapq.heappush(self._heap, entry)

    def rank(self, key: str) -> Rank:
        *rank, _turn, _key = self._entries[key]
        return tuple(rank)

    def remove(self, key: str) -> None:
        if key in self:
            del self[key], self._entries[key]

    def due(self) -> int | None:
        """Where ranks are times, the earliest."""
        return self._heap[0][0] if self.first() else None

    def first(self) -> Value | None:
        """The value of lowest rank, which stays where it is."""
        while self._heap:
            if self._entries.get(key := self._heap[0][-1]) is self._heap[0]:
                return self[key]
            heapq.heappop(self._heap)
        return None
