"""The side of pytest that gathers the results, and gives the verdict on the whole run."""

import pickle
from collections.abc import Generator
from typing import Any

import pytest

from vcspec.cases.loader import BUILT_IN
from vcspec.plugin.items import NOT_RUN, RESULT, RESULTS, CaseItem
from vcspec.plugin.options import as_usage_error
from vcspec.reports import terminal
from vcspec.reports.files import Reports
from vcspec.runner.results import CaseResult, Run
from vcspec.runner.runner import Runner

PLAN = "vcspec_plan"  # in an xdist worker's input
VERDICT = "verdict"


class Control:
    def __init__(self, runner: Runner, files: Reports[Run]) -> None:
        self._runner = runner
        self._files = files
        self._concluded = False
        self._generated: list[CaseResult] = []  # which is no item

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[PLAN] = pickle.dumps(self._runner.plan)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        config = session.config
        cases = [item.case for item in session.items if isinstance(item, CaseItem)]
        ends_here = session.testsfailed and not config.option.continue_on_collection_errors
        if config.option.collectonly or config.getoption("setuponly", False) or ends_here:
            return (yield)
        if cases or config.pluginmanager.has_plugin("dsession"):
            with as_usage_error():
                self._runner.open()
        config.stash[RESULTS].expect(cases)
        try:
            outcome = yield
            collected = len(self._runner.run.cases)
            self._runner.search_after_cases()
            self._generated = self._runner.run.cases[collected:]
            return outcome
        except BaseException:
            if not (config.option.maxfail and session.testsfailed):
                self._runner.break_off("interrupted")
            elif not self._runner.run.counts["failed"]:
                self._runner.break_off("pytest stopped at another failure")
            raise
        finally:
            self._conclude(session)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, RESULT):
            self._runner.run.cases.append(CaseResult.model_validate_json(getattr(report, RESULT)))
        elif hasattr(report, NOT_RUN):
            self._runner.break_off(getattr(report, NOT_RUN))

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, report: pytest.TestReport) -> None:
        self._runner.break_off(f"the run broke off: {report.longreprtext[-2000:]}")

    def _conclude(self, session: pytest.Session) -> None:
        """What is wrong with no one case fails as one more test, so that JUnit has it too."""
        (results := session.config.stash[RESULTS]).close()
        self._runner.run.cases += results.unclaimed.values()
        run, self._concluded = self._runner.finish(), True
        generated = map(terminal.explain, self._generated)
        if faults := [*generated, *terminal.faults(run), *self._files.write(run)]:
            session.testscollected += 1
            location = (BUILT_IN.rstrip(":"), None, VERDICT)
            for when, outcome in (("call", "failed"), ("teardown", "passed")):
                text = "\n".join(faults) if outcome == "failed" else None
                report = pytest.TestReport(BUILT_IN + VERDICT, location, {}, outcome, text, when)  # type: ignore[arg-type]
                session.config.hook.pytest_runtest_logreport(report=report)
        # Whatever else has a say in a test's outcome, such as a mark, has none in the verdict.
        session.testsfailed = session.testsfailed or int(bool(run.exit_code))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._concluded:
            terminalreporter.section("vcspec")
            terminalreporter.line(terminal.render_verdict(self._runner.run))
