"""A whole run: pytest selects and schedules the cases, and the results are gathered here."""

import os
import pickle
import shlex
import signal
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import dataclass
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.errors import InputError, TargetError
from vcspec.runner import plugin
from vcspec.runner.known import KnownFailure, load_known_failures, shipped_list, unmatched
from vcspec.runner.results import CaseResult, Run, TargetRecord
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import is_live, open_target, profile_of


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    spec: TargetSpec
    selectors: Sequence[str] = ()
    keyword: str = ""
    known_failures: Path | None = None
    jobs: int = 1
    timelines: bool = False


def run_cases(options: RunOptions, on_result: Callable[[CaseResult], None] = lambda _: None) -> Run:
    """Raises InputError. A target that cannot be run is recorded, with the results so far."""
    spec = options.spec
    if options.jobs > 1 and is_live(spec.name):
        raise InputError("--jobs is not for live targets, which run cases side by side themselves")
    cases = select_cases(options.selectors)
    known_path = options.known_failures or shipped_list(spec.name)
    known: dict[str, KnownFailure] = load_known_failures(known_path) if known_path else {}
    plan = plugin.Plan(cases, spec, known, _replay_options(spec), options.timelines)
    run = Run(
        vcspec_version=version("vcspec"), target=TargetRecord(name=spec.name, version="unknown")
    )
    try:
        with open_target(spec) as target:
            run.target = TargetRecord.of(target.info)
            run.profile = profile_of(spec, target).name
            _Session(plugin.Executor(plan, target), run, on_result).main(options)
    except TargetError as error:
        run.error = str(error)
    except KeyboardInterrupt:
        run.error = "interrupted"
    order = {case.id: index for index, case in enumerate(cases)}
    run.cases.sort(key=lambda result: order[result.id])
    if not known.keys() <= order.keys():
        run.problems += unmatched(known, [*order, *(case.id for case in builtin_cases())])
    if all(result.outcome == "not_applicable" for result in run.cases) and not run.error:
        run.problems.append("no case applied to this target, so nothing was verified")
    return run


def _replay_options(spec: TargetSpec) -> list[str]:
    words = ["--target", spec.name] if spec.name != "reference" else []
    words += ["--profile", spec.profile] if spec.profile else []
    for name, values in spec.settings.items():
        words += [word for value in values for word in ("--set", f"{name}={value}")]
    return words


class _Session:
    """The controlling side of pytest."""

    def __init__(
        self, executor: plugin.Executor, run: Run, on_result: Callable[[CaseResult], None]
    ) -> None:
        self._executor = executor
        self._run = run
        self._on_result = on_result
        self._selected = 0
        self._crash = ""
        self._worker_pids: list[int] = []

    def main(self, options: RunOptions) -> None:
        output = StringIO()
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="vcspec-"))) / "_"
            folder.mkdir()
            plan_file = folder / plugin.PLAN_FILE
            plan_file.write_bytes(pickle.dumps(self._executor.plan) if options.jobs > 1 else b"")
            # The user's own pytest settings and plugins must not change a verdict.
            isolated = {
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                "PYTEST_ADDOPTS": "",
                "PYTEST_PLUGINS": "",
            }
            stack.enter_context(mock.patch.dict(os.environ, isolated))
            stack.enter_context(redirect_stdout(output))
            arguments = [str(plan_file), f"--rootdir={folder}", "-c", os.devnull, "--noconftest"]
            arguments += ["-p", plugin.__name__, "-p", "no:cacheprovider", "-p", "no:faulthandler"]
            arguments += ["--assert=plain", "-s", "--maxfail=1", f"-k={options.keyword}"]
            if options.jobs > 1:
                arguments += [
                    "-p",
                    "xdist.plugin",
                    "-n",
                    str(options.jobs),
                    "--max-worker-restart=0",
                ]
            status = pytest.main(arguments, plugins=[self])
        self._run.cases += self._executor.unclaimed()
        if status == pytest.ExitCode.USAGE_ERROR:
            raise InputError(f"-k {shlex.quote(options.keyword)} is not a valid expression")
        if status == pytest.ExitCode.NO_TESTS_COLLECTED:
            raise InputError(f"-k {shlex.quote(options.keyword)} selects no case")
        if self._run.counts["error"]:
            return
        if status == pytest.ExitCode.INTERRUPTED and not self._crash:
            raise KeyboardInterrupt
        if status != pytest.ExitCode.OK or len(self._run.cases) != self._selected:
            raise TargetError(f"the run broke off: {self._crash or output.getvalue()[-2000:]}")

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[plugin.EXECUTOR] = self._executor

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        cases = [item.case for item in session.items if isinstance(item, plugin.CaseItem)]
        self._selected = len(cases)
        self._executor.schedule(cases)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._selected = len(ids)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        self._worker_pids.append(
            gateway.remote_exec("import os; channel.send(os.getpid())").receive()
        )

    def pytest_keyboard_interrupt(self) -> None:
        """Left to xdist, a worker that waits for its driver would only be killed, much later."""
        for pid in self._worker_pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        recorded = dict(report.user_properties).get(plugin.RESULT)
        if report.when == "call" and recorded:
            self._run.cases.append(CaseResult.model_validate_json(str(recorded)))
            self._on_result(self._run.cases[-1])
        elif report.failed:
            self._crash = report.longreprtext[-2000:]
