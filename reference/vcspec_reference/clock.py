"""Clocks. Every time and duration in the models is a whole number of milliseconds."""

import time
from dataclasses import dataclass
from typing import Protocol

SECOND = 1000


class Clock(Protocol):
    def now(self) -> int:
        """The time of day, since the Unix epoch. It can be stepped."""

    def steady(self) -> int:
        """The time that timers count, which a step does not move."""


class WallClock:
    def now(self) -> int:
        return round(time.time() * SECOND)

    def steady(self) -> int:
        return round(time.monotonic() * SECOND)


@dataclass
class VirtualClock:
    """Moves only when `time` is raised. `step` is how far the time of day has been set off."""

    time: int
    step: int = 0

    def now(self) -> int:
        return self.time + self.step

    def steady(self) -> int:
        """Timers ignore a step. (TTL-CLOCK-STEP)"""
        return self.time


def whole_second(moment: int) -> int:
    """The start of the second in which a moment falls."""
    return moment - moment % SECOND


def next_tick(origin: int, period: int, after: int) -> int:
    """The first beat later than `after` of a ticker that was started at `origin`."""
    return after + period - (after - origin) % period
