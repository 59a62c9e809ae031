import io
import itertools
import sys
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from vcspec.cli import console, main


class Terminal(io.StringIO):
    def isatty(self):
        return True


def written(monkeypatch, stream, environment, write):
    for name in ("CI", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    for name in environment:
        monkeypatch.setenv(name, "1")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", stream)
        write()
    return stream.getvalue()


@pytest.mark.parametrize(
    ("stream", "environment", "coloured"),
    [(Terminal, [], True), (Terminal, ["NO_COLOR"], False), (io.StringIO, [], False)],
)
def test_colour_is_only_for_a_terminal_that_wants_it(monkeypatch, stream, environment, coloured):
    text = written(monkeypatch, stream(), environment, lambda: console.show("FAILED a"))
    assert "FAILED" in text
    assert ("\x1b[" in text) == coloured


@pytest.mark.parametrize(
    ("stream", "environment", "shown"),
    [(Terminal, [], True), (Terminal, ["CI"], False), (io.StringIO, [], False)],
)
def test_progress_is_only_for_a_terminal_outside_ci(monkeypatch, stream, environment, shown):
    monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=itertools.count().__next__))

    def work():
        with console.Progress() as progress:
            progress("half way")

    assert written(monkeypatch, stream(), environment, work).strip() == "half way" * shown


def test_a_log_gets_a_line_of_progress_each_minute(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(console, "time", clock)

    def work():
        with console.Progress(logged=True) as progress:
            for now in range(0, 160, 25):
                clock.monotonic = lambda now=now: now
                progress(f"{now} s")

    assert written(monkeypatch, io.StringIO(), [], work) == "75 s\n150 s\n"


def test_the_version_is_the_installed_one():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"vcspec {version('vcspec')}\n"
