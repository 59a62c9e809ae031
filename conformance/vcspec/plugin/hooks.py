"""The plugin at work, under `pytest --vcspec-target` and `vcspec run`, and in their workers."""

import pickle
from collections.abc import Generator
from pathlib import Path

import pytest

from vcspec.cases.loader import BUILT_IN
from vcspec.errors import InputError
from vcspec.plugin.control import PLAN, Control
from vcspec.plugin.items import CASES, CaseFile, CaseItem, is_case_file
from vcspec.plugin.options import as_usage_error, run_options
from vcspec.reports.files import Reports, remove_if_report
from vcspec.reports.formats import RUN_FORMATS
from vcspec.runner.plan import Plan
from vcspec.runner.run import RUNNER
from vcspec.runner.runner import Runner


def pytest_configure(config: pytest.Config) -> None:
    # The built-in cases are in no file of the project, so pytest cannot resolve their node ids.
    selectors = [word for word in config.args if word.startswith(BUILT_IN)]
    config.args = [word for word in config.args if word not in selectors]
    if hasattr(config, "workerinput"):
        config.stash[RUNNER] = Runner(pickle.loads(config.workerinput[PLAN]))
    else:
        with as_usage_error():
            config.pluginmanager.register(_control(config, selectors))
    config.add_cleanup(config.stash[RUNNER].close)
    config.stash[CASES] = {case.id: case for case in config.stash[RUNNER].plan.cases}


def _control(config: pytest.Config, selectors: list[str]) -> Control:
    try:
        files = Reports.parse(config.getoption("vcspec_report", None) or (), RUN_FORMATS)
        if RUNNER not in config.stash:  # `vcspec run` brings its own
            config.stash[RUNNER] = Runner(Plan.of(run_options(config, selectors)))
    except InputError:
        if junit := config.getoption("xmlpath", None):  # which pytest will not get to replace
            remove_if_report(Path(junit))
        raise
    return Control(config.stash[RUNNER], files)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session):
        report.result += [
            CaseItem.from_parent(collector, name=case.id, nodeid=BUILT_IN + case.id, case=case)
            for case in collector.config.stash[RUNNER].plan.cases
        ]
    return report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    known = parent.config.stash[RUNNER].plan.options.known_failures
    if known and known.resolve() == file_path.resolve():  # which may well be empty
        return None
    if is_case_file(file_path, named=parent.session.isinitpath(file_path)):
        return CaseFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if isinstance(item, CaseItem) and call.when == "call":
        item.annotate(report)
    return report
