"""A pytest plugin for the xdist workers of `vcspec run`."""

import signal
from typing import NoReturn

import pytest

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def pytest_sessionstart(session: pytest.Session) -> None:
    if hasattr(session.config, "workerinput"):
        for number in _STOP_SIGNALS:
            signal.signal(number, _interrupt_once)


def _interrupt_once(*_: object) -> NoReturn:
    """A worker may hear from both terminal and controller, and must still end its driver."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
