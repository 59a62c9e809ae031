"""`vcspec run`: pytest with our plugin, and with nothing of the user's."""

import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import Any
from unittest import mock

import pytest

from vcspec.cases.case import Case
from vcspec.cases.loader import BUILT_IN
from vcspec.errors import InputError
from vcspec.runner.plan import Plan, RunOptions
from vcspec.runner.results import CaseResult, Run
from vcspec.runner.runner import Runner
from vcspec.targets.base import TargetSpec

__all__ = ["RUNNER", "RunOptions", "matching_cases", "run_cases"]

RUNNER = pytest.StashKey[Runner]()
# The user's own pytest settings and plugins must not change a verdict.
_ISOLATED = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
_ALONE = [BUILT_IN, "--rootdir=.", "-c", os.devnull, "--noconftest", "--assert=plain", "-s"]
_PLUGINS = ["vcspec.plugin.hooks", "no:cacheprovider", "no:faulthandler", "no:tmpdir"]


def run_cases(options: RunOptions, on_result: Callable[[CaseResult], None] = lambda _: None) -> Run:
    """Raises InputError. A target that cannot be run is recorded, with the results so far."""
    runner = Runner(Plan.of(options), on_result)
    arguments = []
    if options.jobs > 1:
        # Without -P a worker would import a queue.py of the current folder, as it starts.
        worker = f"--tx={options.jobs}*popen//python={shlex.join([sys.executable, '-P'])}"
        arguments += ["-p", "xdist.plugin", "-p", "vcspec.runner.worker", worker]
        arguments += ["--dist=load", "--max-worker-restart=0"]
    try:
        if runner.open():
            _Session(runner).main(arguments)
    except KeyboardInterrupt:
        runner.break_off("interrupted")
    finally:
        runner.close()
    return runner.finish()


def matching_cases(selectors: Sequence[str], keyword: str) -> list[Case]:
    """Those that `vcspec run` would take: only pytest knows the whole language of -k."""
    plan = Plan.of(RunOptions(spec=TargetSpec("reference"), selectors=selectors, keyword=keyword))
    session = _Session(Runner(plan))
    session.main(["--collect-only"])
    return [case for case in plan.cases if BUILT_IN + case.id in session.selected]


class _Session:
    def __init__(self, runner: Runner) -> None:
        self.selected: set[str] = set()
        self._runner = runner
        self._worker_pids: list[int] = []

    def main(self, arguments: Sequence[str]) -> None:
        keyword, run, output = self._runner.plan.options.keyword, self._runner.run, StringIO()
        plugins = [word for plugin in _PLUGINS for word in ("-p", plugin)]
        with mock.patch.dict(os.environ, _ISOLATED), redirect_stdout(output):
            status = pytest.main([*_ALONE, *plugins, f"-k={keyword}", *arguments], plugins=[self])
        if status == pytest.ExitCode.USAGE_ERROR:
            raise InputError(f"-k {shlex.quote(keyword)} is not a valid expression")
        if status == pytest.ExitCode.NO_TESTS_COLLECTED:
            raise InputError(f"-k {shlex.quote(keyword)} selects no case")
        if status == pytest.ExitCode.INTERRUPTED and run.exit_code != 3:
            raise KeyboardInterrupt
        finished = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if not finished or len(run.cases) != len(self.selected):
            self._runner.break_off(f"the run broke off: {output.getvalue()[-2000:]}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[RUNNER] = self._runner

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.selected = {item.nodeid for item in session.items}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self.selected = set(ids)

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
