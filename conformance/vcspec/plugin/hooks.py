"""The plugin at work, under `pytest --vcspec-target` and in its workers."""

import pickle
from collections.abc import Generator
from pathlib import Path

import pytest

from vcspec import resources
from vcspec.cases.loader import BUILT_IN, id_under
from vcspec.errors import InputError
from vcspec.plugin.control import PLAN, Control
from vcspec.plugin.items import CASES, RESULTS, CaseFile, CaseItem, Results, is_case_file
from vcspec.plugin.options import as_usage_error, run_options
from vcspec.reports.files import Reports, remove_if_report
from vcspec.reports.formats import RUN_FORMATS
from vcspec.runner.plan import Plan
from vcspec.runner.runner import Runner


def pytest_configure(config: pytest.Config) -> None:
    # The built-in cases are in no file of the project, so pytest cannot resolve their node ids.
    selectors = {word: _built_in(word, config.invocation_params.dir) for word in config.args}
    config.args = [word for word in config.args if not selectors[word]]
    if hasattr(config, "workerinput"):
        runner = Runner(pickle.loads(config.workerinput[PLAN]))
    else:
        with as_usage_error():
            runner = _controlled(config, list(filter(None, selectors.values())))
    config.stash[RESULTS] = results = Results(runner)
    config.stash[CASES] = {case.id: case for case in runner.plan.cases}
    config.add_cleanup(results.close)


def _built_in(word: str, folder: Path) -> str | None:
    """The selector of the built-in cases that it names, by their ids or by their files."""
    file, _, name = word.partition("::")
    path = (folder / file).resolve()
    if path.is_relative_to(resources.CASES):
        group = "" if path == resources.CASES else id_under(resources.CASES, path)
        return BUILT_IN + "/".join(filter(None, [group, name]))
    return word if word.startswith(BUILT_IN) else None


def _controlled(config: pytest.Config, selectors: list[str]) -> Runner:
    try:
        files = Reports(config.getoption("vcspec_report", None) or (), RUN_FORMATS)
        runner = Runner(Plan.of(run_options(config, selectors)))
    except InputError:
        if junit := config.getoption("xmlpath", None):  # which pytest will not get to replace
            remove_if_report(Path(junit))
        raise
    config.pluginmanager.register(Control(runner, files))
    return runner


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session):
        report.result += [
            CaseItem.from_parent(collector, name=case.id, nodeid=BUILT_IN + case.id, case=case)
            for case in collector.config.stash[RESULTS].runner.plan.cases
        ]
    return report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    known = parent.config.stash[RESULTS].runner.plan.options.known_failures
    if known and known.resolve() == file_path.resolve():  # which may well be empty
        return None
    if file_path.resolve().is_relative_to(resources.CASES):  # the session has collected them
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
