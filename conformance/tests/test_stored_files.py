"""Files that release 0.1.0 wrote or took still open whole. They are never written anew."""

import gzip
import json
from pathlib import Path

import pytest
import traces

from vcspec.cases.loader import load_file
from vcspec.compare.accept import load_waivers
from vcspec.compare.results import Comparison
from vcspec.engine.lockstep import follow
from vcspec.reports.formats import COMPARISON_FORMATS, RUN_FORMATS
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailures
from vcspec.runner.results import Run
from vcspec.targets.profiles import profile_named
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

STORED = Path(__file__).with_name("stored") / "0.1.0"


def kept(read, written):
    """What was read, without the keys that later releases have added."""
    if isinstance(written, dict):
        return {key: kept(read[key], value) for key, value in written.items()}
    if isinstance(written, list):
        return [kept(*pair) for pair in zip(read, written, strict=True)]
    return read


def test_a_case_that_fuzz_saved_keeps_its_steps_and_passes():
    (case,) = load_file(STORED / "finding.yaml", "finding")
    written = (STORED / "finding.yaml").read_text().partition("steps:\n")[2].splitlines()
    assert len(case.scenario.steps) == len(written)
    profile = PROFILES["kubernetes-1.34"].without_defects()
    assert run_case(case, ReferenceTarget(profile), profile).outcome == "passed"


def test_known_failures_keep_every_field():
    known = KnownFailures.read(STORED / "known-failures.yaml").entries.values()
    assert [(entry.case, entry.defect, entry.step) for entry in known] == [
        ("queue/order/priority", "no priorities yet", 4),
        ("scheduler/gates/gated", "binds-gated-pods", None),
    ]


def test_an_accept_file_keeps_its_reasons():
    assert load_waivers(STORED / "accept.yaml") == {
        "lost:queue/gauges": "Our queue has no metrics.",
        "unexplained:0123456789": "Reviewed.",
    }


def test_an_accept_file_may_call_a_fix_lost():
    assert load_waivers(STORED / "accept-fixes.yaml") == {
        "fixed:gauges-drift": "Ported from 1.36.",
        "fixed:gate-counts-again": "So is this.",
        "lost:pop-clears-rejectors": "Our handler clears them.",
    }


def test_a_profile_file_keeps_its_traits():
    assert profile_named(str(STORED / "profile.yaml")).traits == PROFILES["kubernetes-1.36"].traits


def test_a_trace_keeps_its_messages_and_the_model_answers_as_it_recorded():
    trace = traces.read(STORED / "trace.jsonl.gz")
    text = gzip.decompress((STORED / "trace.jsonl.gz").read_bytes())
    _, *lines = map(json.loads, text.splitlines())
    assert len({line["subject"] for line in lines}) == 4
    for (_, transcript), line in zip(trace.transcripts, lines, strict=True):
        for step, entry in zip(transcript.steps, line["steps"], strict=True):
            assert kept(step.message(), entry["message"]) == entry["message"]
        run = follow(transcript, PROFILES["volcano"].traits)
        assert (run.divergence, len(run.transcript.replies)) == (None, len(line["steps"]))


@pytest.mark.parametrize(
    ("name", "model", "render"),
    [("run.json", Run, RUN_FORMATS["html"]), ("diff.json", Comparison, COMPARISON_FORMATS["html"])],
)
def test_a_json_report_keeps_every_value_and_can_be_shown(name, model, render):
    written = json.loads((STORED / name).read_text())
    report = model.model_validate(written)
    assert kept(report.model_dump(mode="json"), written) == written
    assert "volcano" in render(report)
