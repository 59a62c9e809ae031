"""Keeps what users and drivers wrote as text, wherever it is shown."""

import os
import re
import shlex
import sys
from collections.abc import Iterable

# Control characters, line and direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LAST_WORDS = re.compile(r"(panic|fatal error|SIGQUIT): |F\d{4} |(Error: )?unknown (\w+ )?flag")
_QUOTED = 24  # lines


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def say(status: str) -> None:
    print(one_line(status), file=sys.stderr, flush=True)


def table(rows: Iterable[Iterable[str]]) -> str:
    """One row a line, never wrapped, so that grep and awk can take it."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def command_line(words: Iterable[str]) -> str:
    """For a shell, on one line, even where a file's name is not text."""
    return " ".join(shlex.quote(w) if one_line(w) == w else _escaped(w) for w in words)


def _escaped(word: str) -> str:
    plain = bytes(range(0x20, 0x7F)).translate(None, b"'\\")
    return "$'" + "".join(chr(b) if b in plain else f"\\x{b:02x}" for b in os.fsencode(word)) + "'"


def markdown(text: str) -> str:
    """As inline text, safe in a table cell too."""
    return re.sub(
        r"[\\`*_\[\]<>|~&@#$!]|:(?=//)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", one_line(text)
    )


def fenced(text: str, language: str = "") -> str:
    """As a Markdown code block that nothing inside can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def end_of(log: str, lead: str = "; its log ends:", indent: int = 4) -> str:
    """What to quote of a program that has died, each line on its own. It starts at the last words,
    if a stack or a list of flags would push them out of sight."""
    lines = log.strip().splitlines()
    causes = [number for number, line in enumerate(lines) if _LAST_WORDS.match(line)]
    first = min([max(len(lines) - _QUOTED, 0), *causes[-1:]])
    quoted = "".join(f"\n{' ' * indent}{line[:300]}" for line in lines[first : first + _QUOTED])
    return quoted and lead + quoted
