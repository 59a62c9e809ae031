from click.testing import CliRunner

from vcspec.cases.loader import builtin_cases
from vcspec.cli import main
from vcspec.requirements import requirements
from vcspec_reference.profiles import PROFILES


def listed(*arguments):
    result = CliRunner().invoke(main, ["list", *arguments])
    assert result.exit_code == 0, result.output
    return [line.split() for line in result.stdout.splitlines()]


def test_cases_are_listed_one_a_line_by_the_id_that_run_takes():
    assert [row[0] for row in listed("cases")] == [case.id for case in builtin_cases()]


def test_a_title_cannot_write_to_the_terminal_or_add_a_line(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text('title: "a\\e[2J\\nb"\ncovers: [MINE-1]\nsteps: [{add: a}, {pop: a}]')
    assert listed("cases", str(path)) == [["mine", r"a\x1b[2J\nb", "[MINE-1]"]]


def test_requirements_are_listed_with_the_number_of_their_cases():
    counts = {row[0]: int(row[1]) for row in listed("requirements")}
    assert list(counts) == list(requirements())
    assert counts["QUEUE-ADD"] == sum("QUEUE-ADD" in case.covers for case in builtin_cases())


def test_requirements_are_listed_with_their_level():
    levels = {row[0]: row[2] for row in listed("requirements")}
    assert (levels["QUEUE-ONE-PLACE"], levels["QUEUE-WINDOW-FLUSH"]) == ("core", "exact")


def test_keywords_narrow_the_cases_by_id_and_by_requirement():
    rows = listed("cases", "-k", "QUEUE-WINDOW-FLUSH and backoff/whole")
    assert [row[0] for row in rows] == ["queue/backoff/whole-window"]


def test_targets_are_listed_by_name():
    assert {"reference", "exec:COMMAND", "local", "kind"} <= {row[0] for row in listed("targets")}


def test_profiles_show_which_has_each_behaviour():
    heading, *rows = listed("profiles")
    marks = next(row[2:] for row in rows if row[:2] == ["urgency-order", "behaviour"])
    assert heading == list(PROFILES)
    assert [name for name, mark in zip(heading, marks, strict=True) if mark == "yes"] == ["volcano"]
