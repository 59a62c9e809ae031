"""Finds case files and reads them."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, Field

from vcspec import yamlfile
from vcspec.cases import coherence
from vcspec.cases.case import Case, Scenario
from vcspec.cases.expansion import MAX_STEPS, expand
from vcspec.cases.given import Given
from vcspec.cases.values import Subject
from vcspec.cases.verbs import VERBS, Step
from vcspec.errors import InputError, suggestion
from vcspec.requirements import requirements
from vcspec.resources import CASES
from vcspec.validation import FormatVersion, Strict, validate
from vcspec_reference.profiles import TRAITS, Kind

SUFFIXES = (".yaml", ".yml", ".json")


def _requirement(name: str) -> str:
    """Ids outside our prefixes are free, for users' own requirements."""
    ours = {known.split("-")[0] for known in requirements()}
    if name.split("-")[0] in ours and name not in requirements():
        raise ValueError(f"no requirement '{name}'{suggestion(name, requirements())}")
    return name


def _behaviour(name: str) -> str:
    known = [trait.id for trait in TRAITS.values() if trait.kind != Kind.DEFECT]
    if name not in known:
        raise ValueError(f"no behaviour '{name}'{suggestion(name, known)}")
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

    when: dict[Annotated[str, AfterValidator(_behaviour)], bool] = {}
    """The behaviours that the profile must have, or lack, for the case to apply."""

    given: Given = Given()
    """How the target is set up."""

    steps: Annotated[list[Any], Field(min_length=1)]
    """What happens, in order."""


@cache
def builtin_cases() -> tuple[Case, ...]:
    return tuple(_load_folder(CASES, builtin=True))


def select_cases(selectors: Iterable[str] = ()) -> list[Case]:
    """The cases of files and folders (`FILE::NAME` is one of them), or built-in ones by id."""
    cases: dict[str, Case] = {}
    for case in [c for selector in selectors for c in _select(selector)] or builtin_cases():
        first = cases.setdefault(case.id, case)
        if first.path.resolve() != case.path.resolve():
            raise InputError(f"{case.path}: the case id '{case.id}' is taken by {first.path}")
    return list(cases.values())


def _select(selector: str) -> list[Case]:
    file, _, name = selector.partition("::")
    if Path(file).is_file():
        found = load_file(Path(file), Path(file).stem)
        found = [case for case in found if not name or case.id.endswith(f"/{name}")]
    else:
        found = list(_load_folder(Path(file))) if selector and Path(file).is_dir() else []
        prefix = selector.rstrip("/") + "/"
        found = found or [case for case in builtin_cases() if f"{case.id}/".startswith(prefix)]
    if not found:
        hint = suggestion(selector, [case.id for case in builtin_cases()])
        raise InputError(f"{selector}: no such case, and no file or folder that holds one{hint}")
    return found


def _load_folder(folder: Path, builtin: bool = False) -> Iterator[Case]:
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in relative.parts)
        if path.suffix.lower() in SUFFIXES and path.is_file() and not hidden:
            yield from load_file(path, relative.with_suffix("").as_posix(), builtin)


def load_file(path: Path, file_id: str, builtin: bool = False) -> list[Case]:
    cases: dict[str, Case] = {}
    for document in yamlfile.read(path):
        if isinstance(document, dict) and {"apiVersion", "kind"} <= document.keys():
            continue  # a manifest that lives with the cases
        written = validate(CaseFile, document, str(path))
        case_id = f"{file_id}/{written.name}" if written.name else file_id
        if case_id in cases:
            raise InputError(f"{path}:{document.line}: a second case '{case_id}'; give each a name")
        scenario, numbers = _scenario(written, document, path)
        cases[case_id] = Case(
            id=case_id,
            title=written.title,
            covers=tuple(written.covers),
            scenario=scenario,
            numbers=numbers,
            path=path,
            selector=case_id if builtin else "::".join(filter(None, [str(path), written.name])),
            when={TRAITS[name]: wanted for name, wanted in written.when.items()},
        )
    return list(cases.values())


def _scenario(written: CaseFile, document: Any, path: Path) -> tuple[Scenario, tuple[int, ...]]:
    steps: list[Step] = []
    numbers, lines = [], []
    subjects: list[Subject] = list(get_args(Subject))
    for index, raw in enumerate(written.steps):
        for verb, arguments, line in expand(raw, str(path), document["steps"].lines[index]):
            if len(steps) == MAX_STEPS:
                raise InputError(f"{path}:{line}: a case may have {MAX_STEPS} steps at most")
            step = validate(VERBS[verb], arguments, str(path), line, verb, context=path.parent)
            if not set(subjects) & set(step.subjects):
                raise InputError(f"{path}:{line}: '{verb}' has no place in a {subjects[0]} case")
            subjects = [subject for subject in subjects if subject in step.subjects]
            steps.append(step)
            numbers.append(index + 1)
            lines.append(line)
    scenario = Scenario(subjects[0], written.given, tuple(steps))
    for index, problem in coherence.problems(scenario):
        raise InputError(f"{path}:{lines[index]}: {steps[index].verb}: {problem}")
    for key in coherence.unused_given(scenario):
        line = yamlfile.line_of(document, ["given", key])
        raise InputError(f"{path}:{line}: given.{key} has no effect in a {subjects[0]} case")
    if not any(step.asserts() for step in steps):
        raise InputError(f"{path}:{document.line}: this case expects nothing, so it cannot fail")
    return scenario, tuple(numbers)
