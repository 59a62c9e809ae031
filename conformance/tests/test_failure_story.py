"""A failure can be understood, and seen again, from its report alone."""

import os
import subprocess

from commandline import FAILS, PASSES, VCSPEC, finish, run, write_cases

from vcspec.reports.terminal import explain
from vcspec.runner.results import BrokenRule, CaseResult, Levels, Moment

EARLY = """\
title: Back after a second
covers: [QUEUE-WINDOW-FLUSH]
given: {max_backoff: 9s}
steps:
  - add: web
  - pop: web
  - expect: {in_flight: [web]}
  - advance: 900ms
  - fail: web
  - advance: 1s
  - expect: {active: [web]}
"""


def replayed(folder, ran):
    """Through a shell, as it would be pasted."""
    (line,) = [line for line in ran.output.splitlines() if line.startswith("  replay  vcspec ")]
    script = f'"$@" {line.removeprefix("  replay  vcspec ")} --report json:report.json'
    command = ["bash", "-c", script, "-", *VCSPEC]
    return finish(folder, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))


def test_a_failure_gives_its_title_place_steps_and_requirement(tmp_path):
    write_cases(tmp_path, early=EARLY)
    *lines, rule, replay = run(tmp_path, "cases").output.partition("\n\n")[0].splitlines()
    assert lines == [
        "FAILED early  (cases/early.yaml:11)",
        "  Back after a second",
        "    given {max_backoff: 9s}",
        "    0.000  add web; pop web",
        "    0.900  fail web",
        "    1.900  expect web in activeQ      <-- found web in backoffQ",
    ]
    assert rule.startswith("  QUEUE-WINDOW-FLUSH (exact): ")
    assert replay == "  replay  vcspec run cases/early.yaml"


def test_the_replay_has_every_option_that_mattered(tmp_path):
    (tmp_path / "cases/deep er").mkdir(parents=True)
    mine = FAILS.replace("QUEUE-ADD", "MINE-1")
    write_cases(tmp_path, **{"deep er/two": f"name: x\n{mine}---\nname: y\n{mine}"})
    (tmp_path / "known.yaml").write_text(
        "known_failures:\n- {case: deep er/two/x, defect: d, step: 1}\n"
        "- {case: deep er/two/y, defect: d}"
    )
    options = ["--level=core", "--late=2s", "--profile=kubernetes-1.36", "--timeout=99"]
    ran = run(tmp_path, "cases", "--known-failures=known.yaml", *options)
    again = replayed(tmp_path, ran)
    assert again.output.partition("\n\n")[0] == ran.output.partition("\n\n")[0]
    assert "--timeout 99" in again.output
    keys = ("level", "late_ms", "profile", "problems")
    assert [again.report[key] for key in keys] == ["core", 2000, "kubernetes-1.36", []]


def test_a_file_whose_name_is_not_text_is_run_reported_and_replayed(tmp_path):
    write_cases(tmp_path, **{os.fsdecode(b"caf\xe9'\n"): FAILS, "good": PASSES})
    reports = [f"--report={name}:report.{name}" for name in ("html", "junit", "markdown")]
    ran = run(tmp_path, "cases", "-n2", *reports)
    assert (ran.status, ran.outcomes) == (1, {r"caf\udce9'\n": "failed", "good": "passed"})
    assert replayed(tmp_path, ran).outcomes == {r"caf\udce9'\n": "failed"}


def breached(steps, **breach):
    timeline = [Moment(number=n, time_ms=0, step=step, state={}) for n, step in steps]
    broken = BrokenRule(requirement="QUEUE-ONE-PLACE", why="web is lost", **breach)
    levels = Levels(core="failed", breaches=[broken])
    about = {"id": "a", "title": "T", "covers": ["MINE-1"], "subject": "queue"}
    result = CaseResult(**about, outcome="failed", timeline=timeline, levels=levels)
    return explain(result).splitlines()[2:-1]


def test_a_broken_rule_is_shown_at_its_step_and_names_its_own_requirement():
    *story, rule = breached(enumerate([{"add": "web"}, "pop", "close"], 1), step=2, time_ms=0)
    assert story == ["    0.000  add web", "           pop      <-- web is lost"]
    assert rule.startswith("  QUEUE-ONE-PLACE (")


def test_a_rule_that_is_broken_in_the_end_shows_the_closing_steps():
    closing = [{"advance": "1s"}, "pop", {"advance": "4s"}]
    assert breached([(1, {"add": "web"})], step=1, time_ms=5000, closing=closing)[:-1] == [
        "    0.000  add web",
        "           (the case ends)",
        "    1.000  pop",
        "    5.000  in the end      <-- web is lost",
    ]


def test_a_range_is_told_by_its_ends():
    steps = [*((1, {"add": f"p-{n}"}) for n in range(1, 2001)), (2, "pop")]
    story = breached(steps, step=2, time_ms=0)
    assert story[0] == "    0.000  add p-1; add p-2; (1997 more); add p-2000"
