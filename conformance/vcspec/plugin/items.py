"""Cases as pytest's items."""

import os
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from vcspec import yamlfile
from vcspec.cases.case import Case
from vcspec.cases.loader import SUFFIXES, holds_cases, id_under, load_file, register
from vcspec.errors import InputError
from vcspec.reports.terminal import explain
from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult
from vcspec.runner.runner import Runner
from vcspec.text import one_line, printable


class Results:
    """Hands each item its result. A live target works ahead of pytest, in an order of its own."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._ahead: Generator[CaseResult, None, None] = runner.results([])
        self.unclaimed: dict[str, CaseResult] = {}

    def expect(self, cases: list[Case]) -> None:
        self._ahead = self.runner.results(cases)

    def of(self, case: Case) -> CaseResult | None:
        """None once the target has broken down."""
        for results in (self._ahead, self.runner.results([case])):
            while case.id not in self.unclaimed and (result := next(results, None)):
                self.unclaimed[result.id] = result
        return self.unclaimed.pop(case.id, None)

    def close(self) -> None:
        self._ahead.close()
        self.runner.close()


RESULTS = pytest.StashKey[Results]()
CASES = pytest.StashKey[dict[str, Case]]()
# Attributes of a report, which xdist carries from a worker.
RESULT, NOT_RUN = "vcspec_result", "vcspec_not_run"


def is_case_file(path: Path, named: bool) -> bool:
    """A project has other YAML too. An empty file among cases may be one that was lost."""
    if path.suffix.lower() not in SUFFIXES or path.name.startswith("."):
        return False
    if named or holds_cases(path):
        return True
    beside = (other for other in path.parent.iterdir() if other.suffix.lower() in SUFFIXES)
    return _is_empty(path) and any(map(holds_cases, beside))


def _is_empty(path: Path) -> bool:
    with suppress(OSError, InputError):
        return path.stat().st_size < 4096 and not yamlfile.read(path)
    return False


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        typed = Path(os.path.relpath(self.path, self.config.invocation_params.dir))
        file_id = id_under(self.config.rootpath, self.path)
        try:
            for case in load_file(typed, file_id):
                register(case, self.config.stash[CASES])
                item = CaseItem.from_parent(self, name=case.id.rpartition("/")[2], case=case)
                item.extra_keyword_matches.add(case.id)
                yield item
        except InputError as error:
            raise self.CollectError(printable(str(error))) from None


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **node: Any) -> None:
        super().__init__(**node)
        self.case = case
        self._result: CaseResult | None = None
        self.extra_keyword_matches.update(case.covers)
        known = requirements()
        self.user_properties += [(name, known[name].level) for name in case.covers if name in known]

    def runtest(self) -> None:
        self._result = result = self.config.stash[RESULTS].of(self.case)
        if result is None:
            pytest.skip("not run, since the target could not be")
        elif result.outcome == "not_applicable":
            pytest.skip(f"not applicable: {one_line(result.reason or '')}")
        elif result.outcome == "known":
            pytest.xfail(f"known: {one_line(result.defect or '')}")
        elif result.outcome != "passed":
            pytest.fail(explain(result), pytrace=False)

    def annotate(self, report: pytest.TestReport) -> None:
        if self._result:
            setattr(report, RESULT, self._result.model_dump_json())
        else:
            cause = self.config.stash[RESULTS].runner.run.error or report.longreprtext[-2000:]
            setattr(report, NOT_RUN, printable(cause))

    def reportinfo(self) -> tuple[str, int, str]:
        return one_line(str(self.case.path.absolute())), self.case.lines[0] - 1, self.case.id
