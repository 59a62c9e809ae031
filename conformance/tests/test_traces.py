"""The model against what the real Go code answered. No Go is needed."""

import gzip
import re
from dataclasses import replace

import pytest
import traces

from vcspec.cases.loader import builtin_cases
from vcspec.engine.lockstep import follow
from vcspec.engine.play import play
from vcspec.errors import InputError
from vcspec.resources import FIXTURES
from vcspec.subjects import SUBJECTS
from vcspec.targets.gobuild import DRIVERS, go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

SHOWN_BY_OFFERS = {trait for s in SUBJECTS.values() for trait in s.offer_traits.values()}


@pytest.fixture(scope="module", params=go_targets())
def trace(request):
    return traces.read(FIXTURES / "traces" / f"{request.param}.jsonl.gz")


def departures(trace, traits):
    for name, transcript in trace.transcripts:
        if divergence := follow(transcript, traits).divergence:
            yield name, divergence.parts, divergence.index


def test_the_model_answers_every_recorded_step_as_the_real_code_did(trace):
    assert len(trace.transcripts) > 250
    assert list(departures(trace, PROFILES[trace.target].traits)) == []


def test_a_trace_is_of_the_version_that_its_driver_pins(trace):
    pinned = (DRIVERS / trace.target / "go.mod").read_text()
    modules = re.findall(r"\S+ v[\d.]+", trace.version)
    assert modules
    assert set(modules) <= set(re.findall(r"(?m)^\t(\S+ v\S+)", pinned))


def shows(trace, trait):
    """Without it, the model no longer fits a version that is said to have it."""
    covering = {case.id for case in builtin_cases() if trait.requirement in case.covers}
    part = replace(trace, transcripts=[each for each in trace.transcripts if each[0] in covering])
    return any(departures(part, PROFILES[trace.target].traits - {trait}))


def test_the_real_code_shows_every_trait_of_its_profile(trace):
    traits = PROFILES[trace.target].traits - SHOWN_BY_OFFERS
    assert [trait.id for trait in traits if not shows(trace, trait)] == []


def test_a_recording_reads_back_whole(tmp_path):
    target = ReferenceTarget(PROFILES["volcano"])
    scenarios = {case.scenario.subject: (case.id, case.scenario) for case in builtin_cases()}
    played = [(name, play(target, scenario)) for name, scenario in scenarios.values()]
    traces.write(target.info, played, tmp_path / "trace.gz")
    read = traces.read(tmp_path / "trace.gz").transcripts
    assert [(n, each.replies) for n, each in read] == [(n, each.replies) for n, each in played]


def test_a_trace_from_a_later_format_is_refused(tmp_path):
    (tmp_path / "trace.gz").write_bytes(gzip.compress(b'{"format": 2}\n'))
    with pytest.raises(InputError, match="trace format 1, not 2"):
        traces.read(tmp_path / "trace.gz")
