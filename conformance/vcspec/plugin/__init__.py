"""The pytest plugin's options. Every pytest loads this, so the rest waits until one is given."""

import atexit
from collections.abc import Generator

import pytest

OPTIONS = {
    "target": ("TARGET", "Run vcspec's cases, and yours, on it. See 'vcspec list targets'."),
    "level": ("core|exact", "Is it correct, or also just like its profile (the default)?"),
    "late": ("DURATION", "How late it may be. The default is 1s, or a live target's own."),
    "profile": ("NAME_OR_FILE", "The version to hold it to."),
    "known-failures": ("FILE", "The cases that are known to fail."),
    "timeout": ("SECONDS", "How long a driver may take over one reply."),
}
REPEATED = {
    "set": ("NAME=VALUE", "For live targets."),
    "report": ("FORMAT:FILE", "html, json, junit or markdown, of the cases alone."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("vcspec", "conformance to vcspec")
    for name, (value, words) in (OPTIONS | REPEATED).items():
        action = "append" if name in REPEATED else "store"
        group.addoption(f"--vcspec-{name}", action=action, metavar=value, help=words)
    group.addoption(
        "--vcspec-allow-partial",
        action="store_const",
        const=True,
        help="Pass although a core requirement is left untested.",
    )


class _Supervised:
    def __init__(self) -> None:
        from vcspec.supervisor import supervise

        self._conclude = supervise()
        # A script that calls pytest.main and reaches its own end has the last word.
        atexit.register(self._conclude, 0)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._conclude(session.exitstatus)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None]:
    """The first moment of a run: nothing is captured, and pytest may yet refuse its options."""
    if (early_config.known_args_namespace.vcspec_target or "").startswith("python:"):
        early_config.pluginmanager.register(_Supervised())
    if any(word.startswith("--vcspec-report") for word in args):
        from vcspec.plugin.options import as_usage_error
        from vcspec.reports.files import remove_old

        with as_usage_error():
            remove_old(args, "--vcspec-report")
    yield


def pytest_configure(config: pytest.Config) -> None:
    names = [*OPTIONS, *REPEATED, "allow-partial"]
    if any(config.getoption(f"--vcspec-{name}") is not None for name in names):
        config.pluginmanager.import_plugin("vcspec.plugin.hooks")
