"""A list's races excuse what the model with one of them does, if it happens only now and then."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
import yaml

from vcspec.errors import InputError
from vcspec.runner import runner
from vcspec.runner.known import KnownFailures
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES

RACES = ["worker-outruns-binder", "handler-outruns-binder", "watch-outruns-binder"]
BACKLOG, BURST = "scheduler/guarantees/higher-first", "scheduler/placing/burst"
WINDOW = "scheduler/queue/order-in-a-window"
LEAKED = {"pod-5": None}


class Unlucky(ReferenceTarget):
    """In each of its first sessions, it shows some pods on other nodes than the model has them."""

    def __init__(self, *slips, real_time=True):
        super().__init__(PROFILES["volcano"].without_defects())
        self.info = replace(self.info, real_time=real_time)
        self.slips = list(slips)

    @contextmanager
    def session(self, scenario):
        slip = self.slips.pop(0) if self.slips else {}
        with super().session(scenario) as send:

            def altered(step):
                reply = send(step)
                nodes = {pod: slip.get(pod, node) for pod, node in reply["state"]["nodes"].items()}
                return reply | {"state": {**reply["state"], "nodes": nodes}}

            yield altered


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    def run(case, target, settings=None, **file):
        listed = tmp_path / "known.yaml"
        listed.write_text(yaml.dump({"known_failures": [], "races": RACES} | file))
        monkeypatch.setattr(runner, "open_target", contextmanager(lambda _: (yield target)))
        spec = TargetSpec("kind", settings=settings or {})
        (result,) = run_cases(RunOptions(spec=spec, selectors=[case], known_failures=listed)).cases
        return result.defect or result.outcome

    return run


@pytest.mark.parametrize(
    ("case", "slip", "expected"),
    [
        (BACKLOG, {"d-middle": None, "a-plain": "node-1"}, "worker-outruns-binder"),
        (BACKLOG, {"d-middle": None, "c-low": "node-1"}, "worker-outruns-binder"),
        (BACKLOG, {"d-middle": None}, "worker-outruns-binder"),
        (BACKLOG, {"b-high": None}, "handler-outruns-binder"),
        (BACKLOG, {"b-high": None, "a-plain": "node-1"}, "failed"),
        (BACKLOG, {"a-plain": "node-1"}, "failed"),
        (BACKLOG, {"d-middle": None, "a-plain": "node-1", "c-low": "node-1"}, "failed"),
        (BURST, LEAKED, "handler-outruns-binder"),
        (BURST, {"pod-6": "node-1"}, "failed"),
        (WINDOW, {"important": None, "plain": "node-1"}, "watch-outruns-binder"),
        (WINDOW, {"filler": None, "plain": "node-1"}, "failed"),
        (WINDOW, {"plain": "node-1"}, "failed"),
    ],
)
def test_a_race_excuses_only_what_it_can_cause(outcome, case, slip, expected):
    assert outcome(case, Unlucky(slip)) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([LEAKED, {}, {}], "handler-outruns-binder"),
        ([{}, LEAKED, {}], "handler-outruns-binder"),
        ([LEAKED] * 6 + [{}, {}], "handler-outruns-binder"),
        ([LEAKED] * 7, "failed"),
        ([{}] + [LEAKED] * 7, "failed"),
        ([LEAKED] * 6 + [{}, LEAKED], "failed"),
        ([{}, {"pod-6": "node-1"}], "failed"),
    ],
)
def test_what_happens_nearly_always_is_no_race(outcome, later, expected):
    target = Unlucky(LEAKED, *later)
    assert outcome(BURST, target) == expected
    assert not target.slips


def test_a_race_must_be_listed_and_the_target_live(outcome):
    assert outcome(BURST, Unlucky(LEAKED), races=RACES[:1]) == "failed"
    assert outcome(BURST, Unlucky(LEAKED, real_time=False)) == "failed"
    with pytest.raises(InputError, match="no defect 'bad-luck'"):
        outcome(BURST, Unlucky(), races=["bad-luck"])


def test_a_listed_case_may_meet_a_race_too(outcome):
    entry = {"case": BURST, "defect": "never-parks", "racy": True}
    assert outcome(BURST, Unlucky(LEAKED), known_failures=[entry]) == "handler-outruns-binder"


@pytest.mark.parametrize(
    ("passes", "races", "expected"),
    [(2, RACES, "finished-pod-keeps-room"), (3, RACES, "failed"), (1, [], "failed")],
)
def test_where_races_are_listed_one_lucky_pass_does_not_unlist_a_case(
    outcome, passes, races, expected
):
    entry = {"case": "scheduler/placing/finished-pod", "defect": "finished-pod-keeps-room"}
    target = Unlucky(*[{}] * passes, {"next": None})
    assert outcome(entry["case"], target, known_failures=[entry], races=races) == expected


@pytest.mark.parametrize(
    ("given", "expected"), [([], "failed"), (["v1.15.1"], "failed"), (["1.16.0"], "passed")]
)
def test_another_release_need_not_have_the_listed_defects(outcome, given, expected):
    entry = {"case": "scheduler/placing/finished-pod", "defect": "finished-pod-keeps-room"}
    file = {"known_failures": [entry], "made_with": {"volcano": "1.15.1"}}
    assert outcome(entry["case"], Unlucky(), {"volcano": given}, **file) == expected


def test_a_setting_may_have_a_shipped_list_of_its_own():
    def listed(races):
        return KnownFailures.of(TargetSpec("local-volcano", settings={"races": [races]})).entries

    assert listed("open").keys() > listed("settled").keys() > set()
