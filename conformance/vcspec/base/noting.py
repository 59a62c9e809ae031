"""Notes which objects a model touches, so that a reply need not go through them all."""

from collections.abc import Iterator, MutableMapping
from typing import Any, TypeVar, cast

Table = TypeVar("Table", bound=MutableMapping[str, Any])


class _Noting(MutableMapping[str, Any]):
    def __init__(
        self, table: MutableMapping[str, Any], touched: set[str], with_values: bool
    ) -> None:
        self._table = table
        self._with_values = with_values
        self._touched = touched

    def __setitem__(self, key: str, value: Any) -> None:
        self._touched.add(key)
        if self._with_values:
            self._touched.update(self._table.get(key, ()))
        self._table[key] = value

    def __delitem__(self, key: str) -> None:
        self._touched.add(key)
        del self._table[key]

    def pop(self, key: str, *default: Any) -> Any:
        self._touched.add(key)
        return self._table.pop(key, *default)

    def __getitem__(self, key: str) -> Any:
        return self._table[key]

    def __contains__(self, key: object) -> bool:
        return key in self._table  # a Counter has a value for a key that it lacks

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


def noting(table: Table, touched: set[str], with_values: bool = False) -> Table:
    """Stands in for a dict by name or key, and adds each one that is written to `touched`.

    `with_values` also adds the names that a value held when it was replaced.
    """
    return cast(Table, _Noting(table, touched, with_values))
