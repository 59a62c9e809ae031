"""Finds case files and reads them."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from vcspec import yamlfile
from vcspec.base import Expect, Given, Step
from vcspec.base.values import one_of
from vcspec.cases import coherence
from vcspec.cases.case import Case, Scenario
from vcspec.cases.expansion import MAX_STEPS, expand
from vcspec.cases.recognition import holds_cases as holds_cases
from vcspec.errors import InputError, suggestion
from vcspec.requirements import requirements
from vcspec.resources import CASES
from vcspec.subjects import SUBJECTS
from vcspec.text import one_line
from vcspec.validation import FormatVersion, Strict, validate
from vcspec_reference.profiles import TRAITS, Kind

BUILT_IN = "vcspec::"  # before a selector, or in a pytest node id
SUFFIXES = (".yaml", ".yml", ".json")
# Steps and names, written out. Else a small file of repeats and ranges could take minutes to load.
MAX_FILE_WEIGHT = 200_000
BEHAVIOURS = [trait.id for trait in TRAITS.values() if trait.kind != Kind.DEFECT]


@cache
def our_prefixes() -> set[str]:
    return {known.partition("-")[0] for known in requirements()}


def _requirement(name: str) -> str:
    """Ids outside our prefixes are free, for users' own requirements."""
    if name.partition("-")[0] in our_prefixes() and name not in requirements():
        raise ValueError(f"no requirement '{name}'{suggestion(name, requirements())}")
    return name


class CaseFile(Strict):
    """One YAML document of a case file."""

    format: FormatVersion = 1
    """The version of the case format."""

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][-_.A-Za-z0-9]*$")] | None = None
    """Follows the file's path in the case's id. Needed where a file holds several cases."""

    title: Annotated[str, Field(min_length=1)]
    """The behaviour, as a statement."""

    covers: Annotated[list[Annotated[str, AfterValidator(_requirement)]], Field(min_length=1)]
    """The ids of the requirements that it checks. Your own ids may use any other prefix."""

    when: dict[Annotated[str, one_of("behaviour", BEHAVIOURS)], bool] = {}
    """The behaviours that the profile must have, or lack, for the case to apply."""

    by_rules: bool = False
    """It need expect nothing, since the [rules](levels.md) of all that it covers judge it."""

    given: Given = Given()
    """How the target is set up."""

    steps: Annotated[list[Any], Field(min_length=1)]
    """What happens, in order."""


class BareFile(CaseFile):
    """For a trace, which judges nothing, steps are enough."""

    title: str = ""
    covers: list[str] = []


@cache
def builtin_cases() -> tuple[Case, ...]:
    return tuple(_load_folder(CASES, builtin=True))


def select_cases(selectors: Iterable[str] = (), form: type[CaseFile] = CaseFile) -> list[Case]:
    """The cases of files and folders (`FILE::NAME` is one of them), or built-in ones by id."""
    cases: dict[str, Case] = {}
    for case in [c for selector in selectors for c in _select(selector, form)] or builtin_cases():
        register(case, cases)
    return list(cases.values())


def register(case: Case, cases: dict[str, Case]) -> None:
    first = cases.setdefault(case.id, case)
    if first.path.resolve() != case.path.resolve():
        raise InputError(f"{case.path}: the case id '{case.id}' is taken by {first.path}")


def _select(selector: str, form: type[CaseFile]) -> list[Case]:
    file, _, name = selector.partition("::")
    prefix = selector.removeprefix(BUILT_IN).rstrip("/") + "/"
    found = []
    if selector == BUILT_IN:
        return list(builtin_cases())
    if prefix.partition("/")[0] in SUBJECTS:  # an own file need not wait for them to load
        found = [case for case in builtin_cases() if f"{case.id}/".startswith(prefix)]
    if found:
        _refuse_if_ambiguous(selector)
    elif os.path.isfile(file):
        found = load_file(Path(file), _file_id(Path(file), name), form=form)
        found = [case for case in found if not name or f"/{case.id}".endswith(f"/{name}")]
    elif os.path.isdir(selector):
        found = list(_load_folder(Path(selector)))
    if not found:
        hint = suggestion(selector, [case.id for case in builtin_cases()])
        raise InputError(f"{selector}: no such case, and no file or folder that holds one{hint}")
    return found


def _refuse_if_ambiguous(selector: str) -> None:
    local = Path(selector)
    files = _case_files(local, frozenset()) if os.path.isdir(local) else [local]
    if not local.resolve().is_relative_to(CASES) and any(map(holds_cases, files)):
        raise InputError(
            f"{selector}: both built-in cases and your own go by that name; write "
            f"{BUILT_IN}{selector} or ./{selector}"
        )


def _file_id(path: Path, name: str) -> str:
    """`FILE::ID` keeps the id that the case has as part of a folder."""
    parts = [*path.parent.parts, path.stem]
    ids = (one_line("/".join(parts[index:])) for index in range(len(parts)))
    return next((known for known in ids if f"{name}/".startswith(f"{known}/")), path.stem)


def _load_folder(folder: Path, builtin: bool = False) -> Iterator[Case]:
    for path in _case_files(folder, frozenset()):
        yield from load_file(path, id_under(folder, path), builtin)


def id_under(folder: Path, path: Path) -> str:
    inside = path.is_relative_to(folder)
    return path.relative_to(folder).with_suffix("").as_posix() if inside else path.stem


def as_argument(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def shown_path(case: Case) -> str:
    built_in = case.path.is_relative_to(CASES)
    return one_line(str(case.path.relative_to(CASES.parent) if built_in else case.path))


def _case_files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Unlike a glob, passes over nothing in silence: links are followed, and errors are raised."""
    if folder.resolve() in above:
        return
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    for path in entries:
        if os.path.isdir(path):
            yield from _case_files(path, above | {folder.resolve()})
        elif path.suffix.lower() in SUFFIXES:
            yield path


def load_file(
    path: Path, file_id: str, builtin: bool = False, form: type[CaseFile] = CaseFile
) -> list[Case]:
    cases: dict[str, Case] = {}
    weight = 0
    documents = yamlfile.read(path)
    if not documents:
        raise InputError(f"{path}:1: holds no case; write one, or remove the file")
    file_id = one_line(file_id)
    argument = as_argument(path)
    for document in documents:
        if _is_manifest(document):
            continue
        written = validate(form, document, str(path), context=path.parent)
        case_id = f"{file_id}/{written.name}" if written.name else file_id
        if case_id in cases:
            raise InputError(f"{path}:{document.line}: a second case '{case_id}'; give each a name")
        scenario, numbers, weight = _scenario(written, document, path, weight)
        cases[case_id] = Case(
            id=case_id,
            title=written.title,
            covers=tuple(written.covers),
            scenario=scenario,
            numbers=numbers,
            path=path,
            selector=case_id if builtin else "::".join(filter(None, [argument, written.name])),
            when={TRAITS[name]: wanted for name, wanted in written.when.items()},
            lines=(document.line, *document["steps"].lines.values()),
            by_rules=written.by_rules,
        )
    return list(cases.values())


def _is_manifest(document: Any) -> bool:
    """Manifests may live with the cases. What has steps is never passed over as one."""
    keys = document.keys() if isinstance(document, dict) else set()
    return {"apiVersion", "kind"} <= keys and "steps" not in keys


def _scenario(
    written: CaseFile, document: Any, path: Path, weight: int
) -> tuple[Scenario, tuple[int, ...], int]:
    """With the number of each step, and the file's `weight` so far."""
    steps: list[Step] = []
    numbers, lines = [], []
    subjects = list(SUBJECTS)
    for index, raw in enumerate(written.steps):
        for step, line in expand(raw, path, document["steps"].lines[index]):
            if len(steps) == MAX_STEPS:
                raise InputError(f"{path}:{line}: a case may have {MAX_STEPS} steps at most")
            weight += 1 + len(list(step.mentions()))
            if weight > MAX_FILE_WEIGHT:
                limit = f"the limit of {MAX_FILE_WEIGHT} steps and names"
                raise InputError(f"{path}:{line}: the file's cases expand past {limit}")
            fitting = [name for name in subjects if step.verb in SUBJECTS[name].verbs]
            if not fitting:
                raise InputError(
                    f"{path}:{line}: '{step.verb}' has no place in a {subjects[0]} case"
                )
            subjects = fitting
            steps.append(step)
            numbers.append(index + 1)
            lines.append(line)
    subject = SUBJECTS[subjects[0]]
    for index, problem in coherence.problems(Scenario(subject.name, written.given, tuple(steps))):
        raise InputError(f"{path}:{lines[index]}: {steps[index].verb}: {problem}")
    for key in sorted(written.given.model_fields_set - subject.settings):
        line = yamlfile.line_of(document, ["given", key])
        raise InputError(f"{path}:{line}: given.{key} has no effect in a {subject.name} case")
    ruled = {subject.survival, *(rule.requirement for rule in subject.rules_for(written.covers))}
    if written.by_rules and (unruled := [name for name in written.covers if name not in ruled]):
        line = yamlfile.line_of(document, ["by_rules"])
        raise InputError(f"{path}:{line}: by_rules: no {subject.name} rule judges {unruled[0]}")
    if not (written.by_rules or type(written) is BareFile or any(s.asserts() for s in steps)):
        raise InputError(f"{path}:{document.line}: this case expects nothing, so it cannot fail")
    own = (subject.expect.narrowing(step) if isinstance(step, Expect) else step for step in steps)
    return Scenario(subject.name, written.given, tuple(own)), tuple(numbers), weight
