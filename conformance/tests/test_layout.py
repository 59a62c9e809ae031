"""What the import contracts cannot see: a subject that is known by a word, not by an import."""

import ast
import re
from pathlib import Path

import pytest

import vcspec
from vcspec.base import verbs as shared
from vcspec.base import verbs_in
from vcspec.subjects import SUBJECTS, VERBS

ROOT = Path(vcspec.__file__).parent
GENERAL = ("cases", "runner", "targets", "generate", "compare", "reports", "cli", "plugin")
SHARED = {"expect", *(step.verb for step in verbs_in(shared))}
# In another sense: a kind of value, pytest's class, and a generator's method.
HOMONYMS = {
    ("schema.py", "event"),
    ("hooks.py", "Collector"),
    ("hooks.py", "collector"),
    ("runner.py", "close"),
}


def own_words():
    """The subjects' names, and the verbs, offers, keys and parts of the state that are theirs."""
    words = set(VERBS)
    for name, subject in SUBJECTS.items():
        words |= {name, *subject.offers, *subject.expect.keys, *subject.state_type.__annotations__}
    return words - SHARED - {"long-waits"}


def subjects_named(source):
    words = own_words()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and node.value in words:
            yield node.value
        for field in ("id", "attr", "name", "arg"):
            name = getattr(node, field, None) or ""
            if SUBJECTS.keys() & map(str.lower, re.findall("[A-Z]?[a-z]+", name)):
                yield name


@pytest.mark.parametrize("package", GENERAL)
def test_a_general_package_names_no_subject(package):
    files = sorted((ROOT / package).rglob("*.py"))
    assert files
    named = {(path.name, word) for path in files for word in subjects_named(path.read_text())}
    assert named - HOMONYMS == set()


@pytest.mark.parametrize(
    "source",
    [
        "scenario.subject == 'scheduler'",
        "step.verb == 'pop'",
        "'objects' in state",
        "offers - {'skew-warnings'}",
        "given.admission",
        "from vcspec_reference import SchedulingQueue",
    ],
)
def test_each_way_to_name_a_subject_is_seen(source):
    assert list(subjects_named(source))


@pytest.mark.parametrize("subject", SUBJECTS.values(), ids=SUBJECTS)
def test_the_model_can_take_every_verb_of_a_subject(subject):
    own = subject.verbs.keys() - {"advance", "expect"}
    assert {verb for verb in own if not hasattr(subject.adapter, verb)} == set()


def test_no_two_subjects_declare_one_verb_or_one_key_differently():
    """A step is read before its case's subject is known, so one would be read as the other."""
    for subject in SUBJECTS.values():
        assert [v for v, step in subject.verbs.items() if not issubclass(VERBS[v], step)] == []
        for key, field in subject.expect.model_fields.items():
            assert repr(VERBS["expect"].model_fields[key]) == repr(field)
