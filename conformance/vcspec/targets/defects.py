"""Whether a defect that is listed for a target accounts for what it did wrong."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from vcspec.subjects import SUBJECTS
from vcspec.targets.recording import Recorder
from vcspec.targets.reference import Model
from vcspec_reference import Trait
from vcspec_reference.history import Breach, History

Defects = frozenset[Trait]


def blame(defects: Defects, shows: Callable[[Defects], bool]) -> Trait | None:
    """One of the defects without which the model would not show what it does with them all."""
    if not defects or not shows(defects):
        return None
    needed = set(defects)
    for defect in sorted(defects, key=list(Trait).index, reverse=True):
        if shows(frozenset(needed - {defect})):
            needed.remove(defect)
    return min(needed, key=list(Trait).index, default=None)


def accounted(recorder: Recorder, defects: Defects) -> dict[str, tuple[Breach, Trait | None]]:
    """Each breach, with the defect that has the model break that requirement at that step too.

    A defect therefore excuses nothing in a scenario in which it does not show.
    """
    on_model = cache(lambda chosen: _on_model(recorder, chosen))

    def blamed(requirement: str, breach: Breach) -> Trait | None:
        return blame(defects, lambda d: _alike(recorder, breach, on_model(d).get(requirement)))

    return {name: (breach, blamed(name, breach)) for name, breach in recorder.breaches().items()}


def unaccounted(recorder: Recorder, defects: Defects) -> dict[str, Breach]:
    """The breaches for which `accounted` has no defect, without the cost of naming the others'."""
    breaches = recorder.breaches()
    if not breaches or not defects:
        return breaches
    faulty, sound = _on_model(recorder, defects), _on_model(recorder, frozenset())
    return {
        name: breach
        for name, breach in breaches.items()
        if not _alike(recorder, breach, faulty.get(name))
        or _alike(recorder, breach, sound.get(name))
    }


def _alike(recorder: Recorder, breach: Breach, on_model: int | None) -> bool:
    """Whether it is at the model's step, or at one that began within the subject's lag of it."""
    history, index = recorder.history, breach.moment.index
    if on_model is None or on_model >= index:
        return on_model == index
    lag = SUBJECTS[recorder.scenario.subject].lag
    return history[index - 1].time - history[on_model].time < lag


def _on_model(recorded: Recorder, defects: Defects) -> dict[str, int]:
    """Where the model breaks each requirement, given the very steps that the target took."""
    scenario, theirs = recorded.scenario, recorded.history
    history = History(theirs.given, theirs.traits, theirs.offers, theirs.late, theirs.closed)
    model = Model(
        scenario.subject,
        scenario.given,
        theirs.traits | defects,
        peek=None if scenario.brief else lambda: recorded.replies[: len(history) + 1],
        brief=scenario.brief,
    )
    recorder = Recorder(replace(scenario, steps=()), history, model)
    for step, moment in zip(recorded.steps, theirs, strict=True):
        recorder.take(step, moment.closing)
    return {name: breach.moment.index for name, breach in recorder.breaches().items()}
