"""Spreads a search over processes, each with a target of its own, and keeps its order."""

import itertools
import multiprocessing
import multiprocessing.util
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from vcspec.errors import TargetError, VcspecError
from vcspec.generate.guarantees import Search
from vcspec.lifeline import end_with_parent
from vcspec.targets.base import Target
from vcspec.targets.recording import collecting_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")
Opener = Callable[[], AbstractContextManager[Target]]

_CHUNK = 8  # items; few, since those under way when the search ends are waited for


@dataclass(frozen=True)
class Jobs:
    count: int
    open_target: Opener


@dataclass(frozen=True)
class Workers:
    search: Search
    pool: ProcessPoolExecutor | None = None
    ahead: int = 0  # chunks

    def map(
        self, work: Callable[[Search, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """An error is raised in its turn, so that an earlier finding comes first."""
        if self.pool is None:
            yield from (work(self.search, item) for item in items)
            return
        left = iter(items)
        chunks = iter(lambda: list(itertools.islice(left, _CHUNK)), [])
        sent = (self.pool.submit(_work_through, work, chunk) for chunk in chunks)
        pending: deque[Future[list[Any]]] = deque()
        try:
            pending += itertools.islice(sent, self.ahead)
            while pending:
                pending += itertools.islice(sent, 1)
                for result in pending.popleft().result():
                    if isinstance(result, VcspecError):
                        raise result
                    yield result
        except BrokenProcessPool:
            raise TargetError("a worker process was ended, by its target or from outside") from None


@contextmanager
def workers(search: Search, jobs: Jobs | None) -> Iterator[Workers]:
    with collecting_seldom():
        if jobs is None or jobs.count == 1:
            yield Workers(search)
            return
        # Forked, since a new interpreter would import from the user's folder before it was told.
        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(jobs.count, context, _begin, (search, jobs.open_target))
        try:
            yield Workers(search, pool, 2 * jobs.count)
        finally:
            pool.shutdown(cancel_futures=True)


class _Worker:
    """What a worker process keeps from one chunk to the next."""

    search: Search
    open_target: Opener | None


def _begin(search: Search, open_target: Opener) -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the search
    _Worker.search, _Worker.open_target = search, open_target


def _work_through(work: Callable[[Search, Any], Any], chunk: list[Any]) -> list[Any]:
    results = []
    try:
        if _Worker.open_target:
            stack = ExitStack()
            multiprocessing.util.Finalize(None, stack.close, exitpriority=0)
            target = stack.enter_context(_Worker.open_target())
            _Worker.search, _Worker.open_target = replace(_Worker.search, target=target), None
        for item in chunk:
            results.append(work(_Worker.search, item))
            if results[-1].finding:
                break
    except VcspecError as error:
        results.append(error)
    return results
