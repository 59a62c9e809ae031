"""A keyed priority queue, so that the models can say "the first" and stay fast."""

import heapq
import itertools
from typing import Generic, TypeVar

Value = TypeVar("Value")
Rank = tuple[int, ...]


class Ranked(Generic[Value]):
    """Values by key, lowest rank first. Equal ranks keep the order in which they were put."""

    def __init__(self) -> None:
        self._items: dict[str, tuple[Rank, int, str, Value]] = {}
        self._heap: list[tuple[Rank, int, str, Value]] = []
        self._serial = itertools.count()

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, key: str) -> bool:
        return key in self._items

    def put(self, key: str, value: Value, rank: Rank) -> None:
        self._items[key] = item = (rank, next(self._serial), key, value)
        heapq.heappush(self._heap, item)

    def get(self, key: str) -> Value | None:
        return self._items[key][3] if key in self._items else None

    def rank(self, key: str) -> Rank:
        return self._items[key][0]

    def remove(self, key: str) -> None:
        self._items.pop(key, None)

    def values(self) -> list[Value]:
        return [item[3] for item in self._items.values()]

    def first(self) -> Value | None:
        while self._heap:
            item = self._heap[0]
            if self._items.get(item[2]) is item:
                return item[3]
            heapq.heappop(self._heap)  # removed or put again since
        return None
