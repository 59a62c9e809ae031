"""Lets cases run side by side, and now and then one alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self) -> None:
        self._door = threading.Lock()  # held by a case that runs alone, from when it starts to wait
        self._left = threading.Condition()
        self._inside = 0

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._left:
                self._left.wait_for(lambda: not self._inside)
            yield

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._door, self._left:
            self._inside += 1
        try:
            yield
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify_all()
