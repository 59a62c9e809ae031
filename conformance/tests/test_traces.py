"""The model against what the real Go code answered. No Go is needed."""

import gzip
import re
from dataclasses import replace

import pytest

from vcspec import traces
from vcspec.cases.loader import builtin_cases
from vcspec.errors import InputError
from vcspec.generate.lockstep import follow, replies_of
from vcspec.resources import FIXTURES
from vcspec.subjects import SUBJECTS
from vcspec.targets.gobuild import DRIVERS, go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait

SHOWN_BY_OFFERS = {trait for s in SUBJECTS.values() for trait in s.offer_traits.values()}


@pytest.fixture(scope="module", params=go_targets())
def trace(request):
    return traces.read(FIXTURES / "traces" / f"{request.param}.jsonl.gz")


def departures(trace, traits):
    for recording in trace.recordings:
        if divergence := follow(recording.scenario, recording.replies, traits).divergence:
            yield recording.name, divergence.parts, len(divergence.found)


def test_the_model_answers_every_recorded_step_as_the_real_code_did(trace):
    assert len(trace.recordings) > 250
    assert list(departures(trace, PROFILES[trace.target].traits)) == []


def test_a_trace_is_of_the_version_that_its_driver_pins(trace):
    pinned = (DRIVERS / trace.target / "go.mod").read_text()
    modules = re.findall(r"\S+ v[\d.]+", trace.version)
    assert modules
    assert set(modules) <= set(re.findall(r"(?m)^\t(\S+ v\S+)", pinned))


@pytest.mark.parametrize(
    "trait", [t for t in Trait if t not in SHOWN_BY_OFFERS], ids=lambda trait: trait.id
)
def test_the_real_code_shows_every_trait(trait):
    """Without it, the model no longer fits a version that is said to have it."""
    profile = next(profile for profile in PROFILES.values() if trait in profile.traits)
    trace = traces.read(FIXTURES / "traces" / f"{profile.name}.jsonl.gz")
    covering = {case.id for case in builtin_cases() if trait.requirement in case.covers}
    trace = replace(trace, recordings=[r for r in trace.recordings if r.name in covering])
    assert next(departures(trace, profile.traits - {trait}), None)


def test_a_recording_reads_back_whole(tmp_path):
    target = ReferenceTarget(PROFILES["volcano"])
    scenarios = {case.scenario.subject: (case.id, case.scenario) for case in builtin_cases()}
    traces.record(target, scenarios.values(), tmp_path / "trace.gz")
    for recording in traces.read(tmp_path / "trace.gz").recordings:
        assert recording.replies == replies_of(target, scenarios[recording.scenario.subject][1])


def test_a_trace_from_a_later_format_is_refused(tmp_path):
    (tmp_path / "trace.gz").write_bytes(gzip.compress(b'{"format": 2}\n'))
    with pytest.raises(InputError, match="trace format 1, not 2"):
        traces.read(tmp_path / "trace.gz")
