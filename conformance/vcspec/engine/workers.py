"""Spreads work over processes, each with a target of its own, and keeps its order."""

import itertools
import multiprocessing
import multiprocessing.util
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from vcspec.engine.play import collecting_seldom
from vcspec.errors import TargetError, VcspecError
from vcspec.lifeline import end_with_parent
from vcspec.targets.base import Target

Item = TypeVar("Item")
Result = TypeVar("Result")
Opener = Callable[[], AbstractContextManager[Target]]
Mapper = Callable[[Iterable[Item]], Iterator[Result]]

_CHUNK = 8  # items


@dataclass(frozen=True)
class Jobs:
    count: int
    open_target: Opener


@contextmanager
def workers(
    work: Callable[[Target, Item], Result], target: Target, jobs: Jobs | None
) -> Iterator[Mapper[Item, Result]]:
    """Gives a `map` of the work. An error is raised in its turn, after the earlier results."""
    with collecting_seldom():
        if jobs is None or jobs.count == 1:
            yield lambda items: (work(target, item) for item in items)
            return
        # Forked, since a new interpreter would import from the user's folder before it was told.
        context, others = multiprocessing.get_context("fork"), multiprocessing.active_children()
        pool = ProcessPoolExecutor(jobs.count, context, _begin, (work, jobs.open_target))
        pending: deque[Future[list[Any]]] = deque()
        try:
            yield lambda items: _in_order(pool, iter(items), pending, 2 * jobs.count)
        finally:
            for worker in {*multiprocessing.active_children()} - {*others} if pending else ():
                worker.kill()  # it may be waiting for a driver that hangs
            pool.shutdown()


def _in_order(
    pool: ProcessPoolExecutor, items: Iterator[Any], pending: deque[Future[list[Any]]], ahead: int
) -> Iterator[Any]:
    chunks = iter(lambda: list(itertools.islice(items, _CHUNK)), [])
    sent = (pool.submit(_work_through, chunk) for chunk in chunks)
    try:
        pending.extend(itertools.islice(sent, ahead))
        while pending:
            pending.extend(itertools.islice(sent, 1))
            results = pending[0].result()
            pending.popleft()
            for result in results:
                if isinstance(result, VcspecError):
                    raise result
                yield result
    except BrokenProcessPool:
        raise TargetError("a worker process was ended, by its target or from outside") from None


class _Worker:
    """What a worker process keeps from one chunk to the next."""

    work: Callable[[Target, Any], Any]
    open_target: Opener
    target: Target | None = None


def _begin(work: Callable[[Target, Any], Any], open_target: Opener) -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the work
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    _Worker.work, _Worker.open_target = work, open_target


def _work_through(chunk: list[Any]) -> list[Any]:
    results = []
    try:
        if _Worker.target is None:
            stack = ExitStack()
            multiprocessing.util.Finalize(None, stack.close, exitpriority=0)
            _Worker.target = stack.enter_context(_Worker.open_target())
        for item in chunk:
            results.append(_Worker.work(_Worker.target, item))
    except VcspecError as error:
        results.append(error)
    return results
