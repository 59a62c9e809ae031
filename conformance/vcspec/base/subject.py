"""The description of a subject."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import ClassVar, Generic

from pydantic import TypeAdapter

from vcspec.base.adapter import Adapter
from vcspec.base.expect import Expect
from vcspec.base.given import Given
from vcspec.base.lanes import Lanes
from vcspec.base.moves import Moves
from vcspec.base.space import Space
from vcspec.base.step import S, Step
from vcspec_reference import Trait
from vcspec_reference.rules.history import History
from vcspec_reference.rules.rule import Rule

LONG_WAIT = 20_000
TIMED = {"long-waits": f"more than {LONG_WAIT // 1000} s may pass, as in virtual time"}
WORKERS = {"workers": "the number of workers can be set"}


def fault_features(refuse: Iterable[str], stall: Iterable[str], lose: str) -> dict[str, str]:
    return {
        f"lose:{lose}": f"the answer to a `{lose}` can be `lost`",
        "counted-refusals": "`refuse` takes `times`",
        **{f"refuse:{call}": f"`refuse` takes `{call}`" for call in refuse},
        **{f"stall:{call}": f"`stall` takes `{call}`" for call in stall},
    }


class Subject(Generic[S]):
    name: ClassVar[str]
    kind: ClassVar[str] = "pod"  # of the objects that its steps mention, unless they say
    volcano_only: ClassVar[bool] = False  # upstream has no such thing
    code: ClassVar[str]  # its own name, or that of the subject whose code it is built on
    settings: ClassVar[set[str]]  # the keys of `given` that have an effect on it

    steps: ClassVar[Sequence[type[Step]]]
    state_type: type[S]
    expect: type[Expect] = Expect
    adapter: type[Adapter[S]]
    moves: type[Moves[S]]
    lanes: type[Lanes[S]] = Lanes

    rules: ClassVar[Sequence[Rule]] = ()  # one or more for each of its core requirements
    exact_rules: ClassVar[Sequence[Rule]] = ()  # for each exact one that says never or always
    # For the core level, if `moves` will not do: these follow the target's replies, which may be
    # unlike the model's, may be wrong, and lack the parts that the target does not offer.
    core_moves: type[Moves[S]] | None = None
    space: type[Space] | None = None  # for the exhaustive search

    # Steps after a scenario's last, which clear its faults and let time pass. Each is taken, and
    # added to the history, before the next is asked for. One that the target does not offer is
    # left out. They follow any scenario, also one outside the contract.
    closing: Callable[[History], Iterable[Step]] = staticmethod(lambda history: ())
    lag: ClassVar[int] = 0  # ms that real code may take over what the model does within a step

    features: ClassVar[Mapping[str, str]]  # offers other than a verb's name, and what each means
    offer_traits: ClassVar[Mapping[str, Trait]] = {}  # offers that take a certain behaviour
    model_only: ClassVar[frozenset[str]] = frozenset()  # offers that nothing real can make
    cluster_only: ClassVar[frozenset[str]] = frozenset()  # and those that also a cluster can
    driver_only: ClassVar[frozenset[str]] = frozenset()  # and those that no user's class makes

    survival: ClassVar[str]  # the guarantee that a crash or a hang breaks
    requirement: ClassVar[str]  # the one that stands for all of it
    nearest: ClassVar[Mapping[str, str]]  # by the part of the state that differs, or by the verb

    def __init__(self) -> None:
        self.state = TypeAdapter(self.state_type)
        self.verbs = {step.verb: step for step in self.steps}
        offered = (step.verb for step in self.steps if step.comes_with is None)
        self.offers = frozenset({*offered, *self.features})

    def offers_with(self, traits: frozenset[Trait]) -> frozenset[str]:
        return self.offers - {o for o, trait in self.offer_traits.items() if trait not in traits}

    def rules_for(self, requirements: Container[str]) -> list[Rule]:
        return [r for r in (*self.rules, *self.exact_rules) if r.requirement in requirements]

    def needs(self, given: Given, steps: Sequence[Step]) -> Iterable[str]:
        """The offers that a scenario needs, beyond those of each step by itself."""
        return ["workers"] * (given.workers is not None) + ["start"] * (not given.running)

    def essence(self, state: S) -> S:
        """The state without what each implementation may choose for itself."""
        return state

    def is_unsettled(self, step: Step) -> bool:
        """Whether real code may still be at work on this step, within its `lag`."""
        return False

    def tolerates(self, step: Step, part: str, ours: S, theirs: S) -> bool:
        """Whether two right answers to this step may differ in this part as they do."""
        return False

    def nearest_requirement(self, verb: str, parts: list[str]) -> str:
        """The one to read first about a difference in these parts, at this verb."""
        return self.nearest.get(parts[0]) or self.nearest.get(verb, self.requirement)
