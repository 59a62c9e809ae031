"""Known failures. They still run; one that passes, or matches no case, fails the run."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from vcspec import yamlfile
from vcspec.errors import InputError, suggestion
from vcspec.resources import FIXTURES
from vcspec.runner.results import CaseResult
from vcspec.validation import FormatVersion, Strict, validate


class KnownFailure(Strict):
    case: str
    """The id of the case."""

    defect: Annotated[str, Field(min_length=1)]
    """The name of the defect, or any words that say why it fails."""

    step: Annotated[int, Field(ge=1)] | None = None
    """The step at which it fails. A failure at any other is a new one."""

    racy: bool = False
    """A race in the target decides whether the defect shows, so a pass is no sign of a fix."""


class KnownFailureFile(Strict):
    format: FormatVersion = 1
    known_failures: list[KnownFailure] | None


def shipped_list(name: str) -> Path | None:
    return {path.stem: path for path in (FIXTURES / "known-failures").glob("*.yaml")}.get(name)


def load_known_failures(path: Path) -> dict[str, KnownFailure]:
    known: dict[str, KnownFailure] = {}
    for document in yamlfile.read(path):
        entries = validate(KnownFailureFile, document, str(path)).known_failures or []
        for index, entry in enumerate(entries):
            if entry.case in known:
                line = yamlfile.line_of(document, ["known_failures", index])
                raise InputError(f"{path}:{line}: '{entry.case}' is listed twice")
            known[entry.case] = entry
    return known


def unmatched(known: Mapping[str, KnownFailure], case_ids: Iterable[str]) -> list[str]:
    ids = set(case_ids)
    return [
        f"the known failure '{case}' matches no case{suggestion(case, ids)}"
        for case in known
        if case not in ids
    ]


def judge(result: CaseResult, known: Mapping[str, KnownFailure]) -> None:
    entry = known.get(result.id)
    if entry is None:
        return
    if result.outcome == "passed" and not entry.racy:
        result.outcome = "failed"
        result.reason = f"it passes, but is listed as a known failure ({entry.defect}); unlist it"
    elif result.failure and entry.step not in (None, result.failure.step):
        result.reason = f"its known failure ({entry.defect}) is at step {entry.step}, not here"
    elif result.failure:
        result.outcome, result.defect = "known", entry.defect
