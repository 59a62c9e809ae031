"""Profiles: the built-in ones by name, and a fork's own in a file."""

import os
from functools import cache
from pathlib import Path
from typing import Annotated

import yaml

from vcspec import yamlfile
from vcspec.base.values import one_of
from vcspec.errors import InputError
from vcspec.requirements import requirements
from vcspec.validation import FormatVersion, Strict, validate
from vcspec_reference.profiles import PROFILES, Kind, Profile, Trait

DEFAULT_PROFILE = "volcano"
_DEFECTS = {trait.id: trait for trait in Trait if trait.kind == Kind.DEFECT}
_BEHAVIOURS = {trait.id: trait for trait in Trait if trait.kind != Kind.DEFECT}


_Behaviour = Annotated[str, one_of("behaviour", _BEHAVIOURS)]
DefectName = Annotated[str, one_of("defect", _DEFECTS)]


class ProfileFile(Strict):
    format: FormatVersion = 1

    like: Annotated[str, one_of("built-in profile", PROFILES)]

    behaviours: dict[_Behaviour, bool] | None = None
    """Where it departs from that."""

    defects: list[DefectName] | None = None
    """Exactly those that it has. With no such key, they are those of `like`."""

    @property
    def traits(self) -> frozenset[Trait]:
        traits = set(PROFILES[self.like].traits)
        for name, present in (self.behaviours or {}).items():
            (traits.add if present else traits.discard)(_BEHAVIOURS[name])
        if "defects" in self.model_fields_set:
            traits -= set(_DEFECTS.values())
            traits |= {_DEFECTS[name] for name in self.defects or ()}
        return frozenset(traits)


def built_in(name: str | None) -> Profile:
    name = name or DEFAULT_PROFILE
    if name not in PROFILES:
        raise InputError(f"no profile '{name}'; there are {', '.join(PROFILES)}")
    return PROFILES[name]


def profile_file(name: str | None) -> ProfileFile | None:
    """What `--profile` names, unless that is a built-in profile."""
    if name is None or name in PROFILES:
        return None
    if not os.path.lexists(name):
        raise InputError(f"no profile or file '{name}'; built in are {', '.join(PROFILES)}")
    return _load(name, os.stat(name).st_mtime_ns if os.path.exists(name) else 0)


@cache
def _load(name: str, changed: int) -> ProfileFile:
    """Read once, since it may be a pipe."""
    documents = list(yamlfile.read(Path(name)))
    if len(documents) != 1:
        raise InputError(f"{name}: a profile file has one document, not {len(documents)}")
    return validate(ProfileFile, documents[0], name)


def profile_named(name: str | None) -> Profile:
    file = profile_file(name)
    return Profile(str(name), file.traits) if file else built_in(name)


def as_text(like: str, traits: frozenset[Trait]) -> str:
    odd = traits ^ PROFILES[like].traits
    document = {
        "format": 1,
        "like": like,
        "behaviours": {name: t in traits for name, t in sorted(_BEHAVIOURS.items()) if t in odd},
    }
    defects = [
        f"- {name}  # {effect(defect)}. {defect.summary}\n"
        for name, defect in sorted(_DEFECTS.items())
        if defect in traits
    ]
    listed = "defects:\n" + "".join(defects) if defects else "defects: []\n"
    return yaml.safe_dump(document, sort_keys=False) + listed


def effect(trait: Trait) -> str:
    requirement = requirements()[trait.requirement]
    verb = "breaks" if trait.kind == Kind.DEFECT else "changes"
    return f"{verb} {requirement.id}, {'a guarantee' if requirement.level == 'core' else 'exact'}"
