"""What programs and stored files may rely on. A name in public-surface.txt is never taken away."""

import dataclasses
import re
from pathlib import Path
from typing import get_args

import click
from pydantic import BaseModel

import vcspec_reference
from vcspec.cases.loader import CaseFile
from vcspec.cli import COMMANDS, main
from vcspec.compare.accept import AcceptFile
from vcspec.compare.results import Comparison
from vcspec.plugin import OPTIONS, REPEATED
from vcspec.requirements import requirements
from vcspec.runner.known import KnownFailureFile
from vcspec.runner.results import Run
from vcspec.stress.results import StressRun
from vcspec.subjects import SUBJECTS, VERBS
from vcspec.targets.profiles import ProfileFile
from vcspec.targets.protocol import Hello
from vcspec.targets.registry import known_targets
from vcspec_reference.profiles import TRAITS

LISTED = Path(__file__).with_name("public-surface.txt")


def keys(annotation, prefix=""):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield prefix + name
            yield from keys(field.annotation, f"{prefix}{name}.")
    for argument in get_args(annotation):
        yield from keys(argument, prefix)


def surface():
    tox = (Path(__file__).parents[2] / "tox.ini").read_text()
    groups = {
        "tox": re.findall(r"[\w-]+", " ".join(re.findall(r"\[testenv:(.*)\]", tox))),
        "pytest": [f"--vcspec-{name}" for name in [*OPTIONS, *REPEATED, "allow-partial"]],
        "targets": known_targets(),
        "traits": TRAITS,
        "requirements": requirements(),
        "vcspec_reference": vcspec_reference.__all__,
    }
    for name in COMMANDS:
        parameters = main.get_command(click.Context(main), name).params
        groups[f"vcspec {name}"] = [o for p in parameters for o in p.opts if o.startswith("-")]
    for name in vcspec_reference.__all__:
        if dataclasses.is_dataclass(found := getattr(vcspec_reference, name)):
            groups[name] = [field.name for field in dataclasses.fields(found)]
    for model in (
        CaseFile,
        KnownFailureFile,
        ProfileFile,
        AcceptFile,
        Hello,
        Run,
        Comparison,
        StressRun,
    ):
        groups[model.__name__] = keys(model)
    groups |= {f"verb {verb}": keys(step) for verb, step in VERBS.items()}
    for name, subject in SUBJECTS.items():
        groups[f"state {name}"] = subject.state.json_schema()["properties"]
    return {group: set(names) for group, names in groups.items()}


def test_no_public_name_is_lost_and_each_new_one_is_listed():
    listed = {}
    for line in LISTED.read_text().splitlines():
        group, _, names = line.partition(":")
        listed.setdefault(group, set()).update(names.split())
    assert surface() == listed
