"""What a rule is.

A rule reads a history and never asks a model, so it judges the models too. It yields each
obligation that it checked, as kept or as breached:

    @rule("QUEUE-DELETE", provoked_by=["delete"])
    def deleted_pods_leave(history: History) -> Checks:
        for moment in history:
            pod = moment.arguments.get("pod")
            if moment.verb == "delete" and pod in moment.before["active"]:
                yield Breach(moment, f"{pod} stays") if pod in moment.state["active"] else KEPT
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import ModuleType

from vcspec_reference.rules.history import History, Moment


@dataclass(frozen=True)
class Breach:
    moment: Moment  # the first at which the history can be seen to break the rule
    why: str  # names the object and the facts, as in "web was deleted 100 ms before its deadline"


class Kept:
    """An obligation arose, so that a wrong target would have shown it, and it was met."""


KEPT = Kept()
Checks = Iterable[Breach | Kept]


@dataclass(frozen=True)
class Ruling:
    exercised: bool  # whether the history put the rule to the test at all
    breach: Breach | None = None  # the first


@dataclass(frozen=True)
class Rule:
    requirement: str
    check: Callable[[History], Checks]
    needs: frozenset[str]
    provoked_by: frozenset[str]
    live: bool

    def __call__(self, history: History) -> Ruling:
        applies = self.needs <= history.offers and (self.live or history.timely)
        checks = list(self.check(history)) if applies else []
        breaches = (checked for checked in checks if isinstance(checked, Breach))
        return Ruling(bool(checks), min(breaches, key=lambda b: b.moment.index, default=None))


def rule(
    requirement: str, needs: Iterable[str] = (), provoked_by: Iterable[str] = (), live: bool = False
) -> Callable[[Callable[[History], Checks]], Rule]:
    """Declares a rule: a function that yields what it checked, in any order.

    Without the offers that it `needs`, such as one for a part of the state, it is not checked.
    Without those that it is `provoked_by`, such as a verb, it is checked but cannot fail in every
    way. Either lack leaves the requirement unchecked, and the target partial.

    No delay can break a `live` rule. So it also judges a run in real time that did not keep up, or
    whose times are not known.
    """
    return lambda check: Rule(requirement, check, frozenset(needs), frozenset(provoked_by), live)


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [found for m in modules for found in vars(m).values() if isinstance(found, Rule)]
