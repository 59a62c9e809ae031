"""The subjects' declarations fit together."""

import pytest

from vcspec.subjects import SUBJECTS, VERBS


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
