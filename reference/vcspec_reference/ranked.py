"""A keyed priority queue, so that the models can say "the first" and stay fast."""

import heapq
from collections import OrderedDict
from typing import Generic, TypeVar

Value = TypeVar("Value")
Rank = tuple[int, ...]


class _Tie(OrderedDict[str, Value]):
    """The values of one rank."""

    __slots__ = ("rank",)
    rank: Rank


class Ranked(Generic[Value]):
    """Values by key, lowest rank first. Equal ranks keep the order in which they were put."""

    def __init__(self) -> None:
        self._by_key: dict[str, _Tie[Value]] = {}
        self._by_rank: dict[Rank, _Tie[Value]] = {}
        self._ranks: list[Rank] = []  # a heap

    def __len__(self) -> int:
        return len(self._by_key)

    def __contains__(self, key: str) -> bool:
        return key in self._by_key

    def put(self, key: str, value: Value, rank: Rank) -> None:
        self.remove(key)
        if rank not in self._by_rank:
            self._by_rank[rank] = _Tie()
            self._by_rank[rank].rank = rank
            heapq.heappush(self._ranks, rank)
        self._by_key[key] = tie = self._by_rank[rank]
        tie[key] = value

    def get(self, key: str) -> Value | None:
        return self._by_key[key][key] if key in self._by_key else None

    def rank(self, key: str) -> Rank:
        return self._by_key[key].rank

    def remove(self, key: str) -> None:
        if key in self._by_key:
            del self._by_key.pop(key)[key]

    def values(self) -> list[Value]:
        return [tie[key] for key, tie in self._by_key.items()]

    def first(self) -> Value | None:
        while self._ranks:
            for value in self._by_rank[self._ranks[0]].values():
                return value
            del self._by_rank[heapq.heappop(self._ranks)]
        return None
