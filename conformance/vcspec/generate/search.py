"""Plays and judges the scenarios of a search, whether they are drawn or enumerated."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from vcspec.base import Draw, Moves, Size, Space, Step
from vcspec.cases.case import Scenario
from vcspec.engine.attribute import bearing_on, is_known
from vcspec.engine.judge.guarantees import Broken, Judgement, judge
from vcspec.engine.judge.likeness import Divergence, first_divergence
from vcspec.engine.lockstep import Lockstep
from vcspec.engine.play import Player, playing
from vcspec.engine.transcript import Terms, Transcript
from vcspec.generate.explore import make_up
from vcspec.generate.shrink import shrink
from vcspec.generate.variants import Telling, retelling, small_cases, variant
from vcspec.requirements import Level, requirements
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import Profile

_SOURCE_STEPS = 20  # of a generated scenario that is to be varied


@dataclass
class Coverage:
    """Of an exhaustive search in one subject and number of objects, in all its settings."""

    subject: str
    spaces: list[Space]
    goal: int
    depth: int = 0  # the steps to which every sequence has been tried
    states: int = 0
    transitions: int = 0
    moves: set[str] = field(default_factory=set)  # those that were ever taken


@dataclass
class Findings:
    """Of one scenario, or of all so far."""

    scenarios: int = 0
    steps: Counter[str] = field(default_factory=Counter)
    exercised: Counter[str] = field(default_factory=Counter)  # in how many scenarios
    known: dict[str, Broken] = field(default_factory=dict)  # the first that a listed defect breaks
    left_out: dict[str, frozenset[str]] = field(default_factory=dict)  # for lack of these offers
    covered: list[Coverage] = field(default_factory=list)  # if the search is exhaustive
    finding: Divergence | Broken | None = None

    def add(self, later: "Findings") -> None:
        self.scenarios += later.scenarios
        self.steps.update(later.steps)
        self.exercised.update(later.exercised)
        self.known = later.known | self.known
        self.finding = self.finding or later.finding


def moves_at(level: Level, subject: str) -> type[Moves]:
    described = SUBJECTS[subject]
    return (level == "core" and described.core_moves) or described.moves


@dataclass(frozen=True)
class Search:
    """It goes past the defects in its terms, and no others."""

    target: Target
    terms: Terms
    level: Level = "exact"

    def offers(self, subject: str) -> frozenset[str]:
        made = self.target.info.offers.get(subject, frozenset())
        return made & SUBJECTS[subject].offers_with(self.terms.behaviours)

    def made_up(self, subject: str, draw: Draw, most: int) -> Findings:
        return self._tried(*self._drawn(subject, draw, most))

    def varied(self, subject: str, size: Size, draw: Draw, most: int) -> Findings:
        """From a built-in case, or from a scenario that is made up on the model."""
        by_rules, offers = replace(self, level="core"), self.offers(subject)
        sources = small_cases(subject, offers, size.lap)
        if draw.one_in(3) and size.lap == Size().lap:
            model = replace(self, target=ReferenceTarget(Profile("", self.terms.behaviours)))
            sources = [model._walk(*by_rules._drawn(subject, draw, _SOURCE_STEPS)).scenario]
        if not (sources and sources[0].steps):
            return Findings()
        varied = variant(draw.pick(sources), size, draw)
        steps = [step for step in varied.steps if offers.issuperset(step.needs())]
        judging = self if SUBJECTS[subject].moves.foresees_variants else by_rules
        return judging._tried(varied, retelling(steps, most))

    def _drawn(self, subject: str, draw: Draw, most: int) -> tuple[Scenario, Telling]:
        offers = self.offers(subject)
        empty = Scenario(subject, moves_at(self.level, subject).setting(draw, offers), ())
        return empty, lambda moves, take: make_up(moves, offers, draw, take, most)

    def _tried(self, scenario: Scenario, tell: Telling) -> Findings:
        if self.level == "core":
            seen = self._walk(scenario, tell)
            return _sorted_out(seen, judge(seen))
        with playing(self.target, self.blank(replace(scenario, steps=()))) as player:
            lockstep = Lockstep(player.transcript, self.terms.traits, True, player)
            assert lockstep.moves
            tell(lockstep.moves, lockstep.take)
            return self.compared(player, lockstep.transcript)

    def blank(self, scenario: Scenario) -> Transcript:
        return Transcript.of(self.target.info, scenario, self.terms)

    def compared(self, player: Player, model: Transcript) -> Findings:
        """With no closing steps: they may go where the model and real code are free to differ."""
        seen, subject = player.transcript, SUBJECTS[model.subject]
        player.work_ahead()
        # While the target works, the rules judge the answers that it is likely to give.
        likely = not subject.lag and seen.offers.issuperset(subject.expect.offered_by.values())
        ahead = judge(model, requirements()) if likely else None
        player.catch_up()
        alike = not seen.death and seen.replies == model.replies
        divergence = None if alike else first_divergence(model, seen)
        if divergence and not divergence.found.death:
            return Findings(1, Counter({subject.name: divergence.index + 1}), finding=divergence)
        seen.on_model[self.terms.defects & bearing_on(subject.name)] = model
        return _sorted_out(seen, ahead if ahead and alike else judge(seen, requirements()))

    def retraced(self, scenario: Scenario, exact: Collection[str] = ()) -> Findings:
        """By the rules alone, as far as the target's answers allow the steps, and then closed."""
        seen = self._walk(scenario, retelling(scenario.steps))
        judgement = judge(seen, exact)
        if exact:
            judgement.broken[:] = [each for each in judgement.broken if each.requirement in exact]
        return _sorted_out(seen, judgement)

    def _walk(self, scenario: Scenario, tell: Telling) -> Transcript:
        """The moves follow the target's own answers."""
        seen = self.blank(replace(scenario, steps=()))

        def take(step: Step) -> bool:
            reply = not seen.death and moves.allows(step) and player.take(step)
            if reply:
                moves.history = seen.history
                moves.follow(step, reply)
            return bool(reply)

        with playing(self.target, seen) as player:
            player.catch_up()
            if not seen.death:
                moves = moves_at("core", seen.subject)(seen.given, seen.first)
                moves.history = seen.history
                tell(moves, take)
            player.close()
        return seen

    def minimal(self, finding: Divergence | Broken) -> Divergence | Broken:
        def shows(scenario: Scenario) -> Divergence | Broken | None:
            if isinstance(finding, Divergence):
                found = self._tried(scenario, retelling(scenario.steps)).finding
            else:
                found = self.retraced(scenario, [finding.requirement]).finding
            return found if isinstance(found, type(finding)) and found.scenario.steps else None

        return shrink(finding, shows)


def _sorted_out(seen: Transcript, judgement: Judgement) -> Findings:
    if seen.death and not seen.steps:  # as it was set up, which no case could show
        raise seen.death
    steps = Counter({seen.subject: len(seen.steps[: seen.closing_from])})
    findings = Findings(1, steps, Counter(judgement.exercised))
    for broken in (replace(each, transcript=seen) for each in judgement.broken):
        if not is_known(broken):
            findings.finding = broken
            break
        findings.known[broken.requirement] = broken
    return findings
