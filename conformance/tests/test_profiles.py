"""A fork's profile file: what writes it, and what takes it."""

import re
import shlex

import pytest
import yaml
from click.testing import CliRunner
from commandline import SERVE, run

from vcspec.cli import main
from vcspec.errors import InputError
from vcspec.targets.profiles import as_text, profile_named
from vcspec_reference import PROFILES, Trait

# Volcano with the queue of 1.36, and one defect of its scheduler mended.
FORK = PROFILES["volcano"].traits ^ {
    Trait.POP_CLEARS_REJECTORS,
    Trait.GAUGES_DRIFT,
    Trait.GATE_COUNTS_AGAIN,
    Trait.DELETED_PARKED_POD_COUNTS,
    Trait.WORKER_STRANDS_POD,
}
SOME = ["queue/pop", "queue/metrics", "queue/gauges", "scheduler/workers", "scheduler/survival"]


def written(folder, name, traits):
    (folder / name).write_text(as_text("volcano", traits))
    return str(folder / name)


def playing(path):
    return f"{SERVE} --profile {shlex.quote(path)}"


@pytest.fixture
def fork(tmp_path):
    return written(tmp_path, "fork.yaml", FORK)


def test_the_profile_that_is_printed_is_the_one_that_was_played(fork):
    printed = CliRunner().invoke(main, ["profile", playing(fork)], catch_exceptions=False)
    assert (printed.exit_code, printed.stdout) == (0, as_text("volcano", FORK))
    assert yaml.safe_load(printed.stdout)["behaviours"] == {"pop-clears-rejectors": False}


@pytest.mark.parametrize("options", [[], ["--level", "core"], ["-n", "2"]], ids=str)
def test_known_failures_follow_from_its_defects(tmp_path, fork, options):
    ran = run(tmp_path, *SOME, "--target", playing(fork), "--profile", "fork.yaml", *options)
    assert ran.status == 0, ran.output
    assert ran.outcomes["scheduler/survival/pod-outlives-node"] == "known"
    assert ran.outcomes["scheduler/workers/snapshot-fails"] == "passed"
    assert ran.outcomes["queue/pop/clears-rejectors"] == "not_applicable"


@pytest.mark.parametrize(
    ("toggled", "status", "words"),
    [
        (Trait.GAUGES_DRIFT, 1, "it passes, but the profile has gauges-drift"),
        (Trait.DELETED_WOKEN_POD_COUNTS, 1, "FAILED queue/metrics/deleted-once-woken"),
        (Trait.ORPHAN_POD_CRASHES, 1, "FAILED scheduler/survival/pod-outlives-node"),
    ],
)
def test_a_defect_too_many_or_too_few_fails_the_run(tmp_path, fork, toggled, status, words):
    wrong = written(tmp_path, "wrong.yaml", FORK ^ {toggled})
    ran = run(tmp_path, *SOME, "--target", playing(fork), "--profile", wrong)
    assert ran.status == status
    assert words in ran.output


@pytest.mark.parametrize(("toggled", "status"), [(set(), 0), ({Trait.GATE_COUNTS_AGAIN}, 1)])
def test_fuzz_holds_a_target_to_the_file(tmp_path, fork, toggled, status):
    held_to = written(tmp_path, "held.yaml", FORK ^ toggled)
    arguments = ["--target", playing(fork), "--profile", held_to, "--save", str(tmp_path)]
    assert CliRunner().invoke(main, ["fuzz", *arguments, "--steps", "2000"]).exit_code == status


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("like: volcano\n", PROFILES["volcano"].traits),
        ("like: volcano\nbehaviours:\ndefects:\n", PROFILES["volcano"].without_defects().traits),
    ],
)
def test_without_the_key_it_has_its_models_defects_and_with_an_empty_one_none(
    tmp_path, text, traits
):
    (tmp_path / "fork.yaml").write_text(text)
    assert profile_named(str(tmp_path / "fork.yaml")).traits == traits


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "fork.yaml: a profile file has one document, not 0"),
        ("like: vulcano\n", ":1: like: no built-in profile 'vulcano'; did you mean 'volcano'?"),
        ("like: volcano\ndefects:\n  - never-park\n", ":3: defects.0: no defect 'never-park'; did"),
        ("like: volcano\ndefects: [urgency-order]\n", "no defect 'urgency-order'"),
        ("like: volcano\nbehaviours: {never-parks: true}\n", "no behaviour 'never-parks'"),
        (
            "like: volcano\nbehaviours: {hints-gate: maybe}\n",
            ":2: behaviours.hints-gate: should be a",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "fork.yaml").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        profile_named(str(tmp_path / "fork.yaml"))
