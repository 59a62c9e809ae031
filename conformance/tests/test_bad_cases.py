"""A malformed case is exit 2 with its file, line and cause. None may run, and so pass."""

import re

import pytest
from click.testing import CliRunner
from commandline import PASSES

from vcspec.cli import main

HEAD = "title: T\ncovers: [MINE-1]\nsteps:\n"  # the first step is on line 4


def steps(*lines):
    return HEAD + "".join(f"  - {line}\n" for line in lines)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(*arguments):
    result = CliRunner().invoke(main, ["run", *arguments])
    assert result.exit_code == 2, result.output
    return result.stderr


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
MALFORMED = {
    "misspelt-verb": (steps("add: a", "advnce: 1s"), 5, "did you mean 'advance'?"),
    "misspelt-argument": (steps("add: {pod: a, priorty: 1}"), 4, "did you mean 'priority'?"),
    "misspelt-expectation": (steps("add: a", "expect: {activ: [a]}"), 5, "did you mean 'active'?"),
    "misspelt-name": (steps("add: web", "expect: {absent: [wbe]}"), 5, "did you mean 'web'?"),
    "misspelt-top-key": (PASSES + "givn: {}\n", 6, "did you mean 'given'?"),
    "misspelt-requirement": (PASSES.replace("-ADD", "-AD"), 2, "did you mean 'QUEUE-ADD'?"),
    "misspelt-behaviour": (PASSES + "when: {volcano-phase: true}\n", 6, "'volcano-phases'?"),
    "defect-as-behaviour": (PASSES + "when: {never-parks: true}\n", 6, "no behaviour"),
    "duplicate-key": (PASSES + "steps: []\n", 6, "duplicate key 'steps' (first on line 3)"),
    "duplicate-expectation": (
        steps("add: a", "expect: {active: [], active: [a]}"),
        5,
        "duplicate key 'active'",
    ),
    "overlapping-range": (
        steps("create_job: j-1..3", "expect: {reads: {j-2: 1, j-1..3: 0}}"),
        5,
        "'j-2' is given twice",
    ),
    "range-for-one-name": (steps("event: {event: Node/Add, about: a-1..99999}"), 4, "is a range"),
    "range-of-many-digits": (steps("add: a-1.." + "9" * 9999), 4, "limit of 10000 names"),
    "duplicate-id": (PASSES + "---\n" + PASSES, 7, "give each a name"),
    "two-verbs-in-a-step": (HEAD + "  - add: a\n    pop: a\n", 4, "a step is one verb"),
    "no-unit": (steps("advance: 5"), 4, "'5' is not a duration"),
    "backwards": (steps("advance: -1s"), 4, "must not be negative"),
    "negative-ttl": (steps("create_job: {job: a, ttl: -1}"), 4, "greater than or equal to 0"),
    "no-title": (PASSES.replace("title: Added\n", ""), 1, "title: missing"),
    "no-requirement": (PASSES.replace("QUEUE-ADD", ""), 2, "covers:"),
    "no-expectation": (steps("add: a"), 1, "expects nothing, so it cannot fail"),
    "bare-expect": (steps("add: a", "expect"), 5, "expects nothing"),
    "empty-expectation": (steps("create_job: a", "expect: {gone: []}"), 5, "checks nothing"),
    "null-in-a-step": (steps("add: a", "pop: {pod: }"), 5, "pop.pod: has no value"),
    "null-detail": (
        steps("add: a", "expect: {pods: {a: {attempts: }}}"),
        5,
        "expect.pods.a.attempts: has no value",
    ),
    "null-bound": (
        steps("create_job: a", "expect: {reads: {a: {at_least: 1, at_most: }}}"),
        5,
        "at_most: has no value",
    ),
    "null-given": (PASSES + "given:\n  workers:\n", 7, "given.workers: has no value"),
    "empty-bounds": (
        steps("create_job: a", "expect: {reads: {a: {at_least: 0}}}"),
        5,
        "check nothing",
    ),
    "crossed-bounds": (
        steps("create_job: a", "expect: {reads: {a: {at_least: 2, at_most: 1}}}"),
        5,
        "at_least is more than at_most",
    ),
    "only-within": (steps("add: a", "expect: {within: 1s}"), 5, "expects nothing"),
    "by-no-rule": (steps("add: a") + "by_rules: true\n", 5, "no queue rule judges MINE-1"),
    "null-expectation": (steps("add: a", "expect: {active: }"), 5, "should be a valid list"),
    "mixed-subjects": (steps("add: a", "create_job: b"), 5, "no place in a queue case"),
    "foreign-expectation": (steps("add: a", "expect: {gone: [a]}"), 5, "cannot be expected"),
    "idle-given": (PASSES + "given: {workers: 2}\n", 6, "has no effect in a queue case"),
    "name-used-again": (steps("create_job: a", "create_job: a"), 5, "'NAME#2'"),
    "binds-of-a-node": (steps("add_node: n", "expect: {binds: {n: 0}}"), 5, "a node, not a pod"),
    "load-of-a-pod": (steps("submit_pod: a", "expect: {load: {a: 0}}"), 5, "a pod, not a node"),
    "phase-of-a-dependant": (
        steps("create_job: a", "add_dependant: {job: a, name: d}", "set_phase: d"),
        6,
        "a dependant, not a Job",
    ),
    "mend-of-another-call": (
        steps("create_job: a", "stall: {call: get, of: a}", "mend: {call: delete, of: a}"),
        6,
        "no earlier step refuses or stalls the 'delete'",
    ),
    "missing-manifest": (steps("create_job: {job: a, manifest: x.yaml}"), 4, "no manifest"),
    "no-such-place": (
        steps("admit_job: {set: {tasks.-1.replicas: 1}, outcome: refused}"),
        4,
        "no place spec.tasks.-1.replicas",
    ),
    "newer-format": (PASSES + "format: 2\n", 6, "upgrade vcspec"),
    "case-dressed-as-manifest": (PASSES + "apiVersion: v1\nkind: Case\n", 6, "unknown key"),
    "not-a-mapping": ("- add: a\n", 1, "should be a mapping"),
    "tab": (HEAD + "  - add: a\n\t- pop: a\n", 5, "indented with a tab"),
    "no-break-space": (PASSES.replace("title: ", "title:\xa0"), 2, "a no-break space"),
    "json-comment": ('{\n  // why\n  "title": "T"\n}', 3, "a comment"),
    "code-fence": ("```yaml\n" + PASSES, 1, "a Markdown code fence"),
    "unclosed": (steps("add: {pod: a", "pop: a"), 5, "not valid YAML"),
    "latin-1": (b"title: T\n# caf\xe9\n", 2, "save it as UTF-8"),
    "binary": (b"title: T\n\0\1\2", 2, "control characters are not allowed"),
    "too-deep": ("[" * 65 + "]" * 65, 1, "limit of 64 levels"),
    "alias-bomb": (ALIAS_BOMB, 16, "aliases expand past the limit"),
    "far-too-deep": ("title: T\nsteps:\n" + "- " * 500_000, 3, "limit of 64 levels"),
    "too-deep-by-aliases": (
        f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}",
        2,
        "64 levels",
    ),
    "merge-bomb": (
        re.sub(r"(\[\*.*)", r"{<<: \1}", ALIAS_BOMB).replace("[x, x]", "{}"),
        16,
        "aliases",
    ),
    "alias-cycle": ("a: &a [*a]\n", 1, "limit of 64 levels"),
    "alias-of-nothing": (steps("add: *web"), 4, "undefined alias"),
    "merge-of-text": (steps("add: {<<: web}"), 4, "<< merges mappings only"),
    "list-as-key": (steps("[add]: web"), 4, "a key must be text"),
    "too-long": (steps("add: a", "advance: 24h", "advance: 1ms"), 6, "may last 24h at most"),
    "too-many-steps": (
        steps("repeat: {times: 9999, steps: [{repeat: {times: 9999, steps: [{add: a}]}}]}"),
        4,
        "10000 steps at most",
    ),
    "too-many-names": (
        steps("add: a", "expect: {absent: [" + "p-1..9999, " * 9999 + "]}"),
        5,
        "limit of 10000 names",
    ),
    "too-much-in-all": (
        steps("add: p-1..999", "repeat: {times: 9000, steps: [{expect: {active: [p-1..999]}}]}"),
        5,
        "limit of 200000 steps and names",
    ),
}


@pytest.mark.parametrize(("text", "line", "cause"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_case_is_refused_with_its_place_and_cause(tmp_path, text, line, cause):
    (tmp_path / "case.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    message = refusal("case.yaml")
    assert message.startswith(f"vcspec: case.yaml:{line}: ")
    assert cause in message


PLACES_FOR_A_RANGE = [
    "add: RANGE",
    "add: {pod: RANGE, priority: 1}",
    "add_queue: {queue: RANGE}",
    "refuse: {call: get, of: RANGE}",
    "pop: {any_of: [RANGE]}",
    "event: {event: Node/Add, only: [RANGE]}",
    "expect: {absent: [RANGE]}",
    "expect: {reads: {RANGE: 0}}",
    "repeat: {times: 2, steps: [{add: RANGE}]}",
]
BAD_RANGES = {
    "one-too-many": ("a-0..10000", "limit of 10000 names"),
    "huge": ("a-1..999999999", "limit of 10000 names"),
    "endless": ("a-1.." + "9" * 900, "limit of 10000 names"),
    "backwards": ("a-5..1", "runs backwards; write 'a-1..5'"),
    "far-backwards": ("a-999999999..1", "runs backwards"),
}


@pytest.mark.parametrize("step", PLACES_FOR_A_RANGE)
@pytest.mark.parametrize(("names", "cause"), BAD_RANGES.values(), ids=BAD_RANGES)
def test_a_bad_range_is_refused_as_a_range(tmp_path, step, names, cause):
    (tmp_path / "case.yaml").write_text(steps(step.replace("RANGE", names)))
    message = refusal("case.yaml")
    assert message.startswith("vcspec: case.yaml:4: ")
    assert cause in message


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    (tmp_path / "case.yaml").write_text(PASSES + "#" * 4 * 2**20)
    assert "case.yaml: larger than the limit of 4 MiB" in refusal("case.yaml")


@pytest.mark.parametrize(
    "selector",
    ["absent.yaml", "good.yaml::other", ".::good", "collect", "", "x" * 999],
)
def test_a_selector_that_finds_no_case_is_refused_although_another_finds_one(tmp_path, selector):
    (tmp_path / "good.yaml").write_text(PASSES)
    assert "no such case" in refusal("good.yaml", selector)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n"])
def test_an_empty_file_in_a_folder_is_not_passed_over(tmp_path, text):
    (tmp_path / "good.yaml").write_text(PASSES)
    (tmp_path / "empty.yaml").write_text(text)
    assert "empty.yaml:1: holds no case" in refusal(".")


def test_a_misspelt_built_in_id_gets_a_suggestion():
    assert "did you mean 'collector/ttl/zero'?" in refusal("collector/ttl/zeor")


def test_two_files_cannot_give_one_id(tmp_path):
    (tmp_path / "a.yaml").write_text(PASSES)
    (tmp_path / "a.yml").write_text(PASSES)
    assert "the case id 'a' is taken by a.yaml" in refusal(".")


def test_a_dead_link_in_a_folder_is_not_passed_over(tmp_path):
    (tmp_path / "good.yaml").write_text(PASSES)
    (tmp_path / "moved.yaml").symlink_to("nowhere")
    assert "moved.yaml: No such file or directory" in refusal(".")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "known_failures:\n- {case: a, defect: d}\n- {case: a, defect: e}",
            ":3: 'a' is listed twice",
        ),
        ("known_failures:\n- {case: a}", ":2: known_failures.0.defect: missing"),
        ("known_failures:\n- {case: a, defect: d, stp: 2}", "did you mean 'step'?"),
        ("- a\n", ":1: should be a mapping"),
    ],
)
def test_a_malformed_list_of_known_failures_is_refused(tmp_path, text, message):
    (tmp_path / "known.yaml").write_text(text)
    assert message in refusal("--known-failures", "known.yaml")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--known-failures", "absent.yaml"], "absent.yaml: No such file"),
        (["--target", "referense"], "did you mean 'reference'?"),
        (["--target", "exec:"], "needs a command"),
        (["--target", "exec:'driver"], "No closing quotation"),
        (["--target", "python:module"], "write python:MODULE:NAME"),
        (["--report", "xml:out.xml"], "write FORMAT:FILE"),
        (["--report", "json:."], "cannot be written"),
        (["--report=json:out", "--report=html:./out"], "another report goes to that file"),
        (["--target", "python:queue:Mine"], "Python has its own module 'queue'"),
        (["--late", "1"], "write a number and a unit"),
        (["--late=-1s"], "must not be negative"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(arguments, message):
    assert message in refusal(*arguments)
