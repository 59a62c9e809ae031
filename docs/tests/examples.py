"""Finds the examples in a page and runs them.

Each page runs in a temporary folder, with the checkout as ../vcspec. If it speaks of fixtures/ or
conformance/cases/, it gets a copy.

console               Each `$ command` is run. The lines below it, if any, are its output, and `...`
                      matches anything. It must exit 0, unless `$ echo $?` follows.
<!-- needs: go -->    Before a console block: the same, under that pytest marker.
# name.ext            As the first line: saved under that name. A later example must use it.
yaml with `steps:`    Otherwise run as a case on the model.
<!-- from: PATH -->   Before any block: it must be an excerpt of that file.
sh                    For what needs a cluster or takes minutes. Not run, but its vcspec options and
                      tox environments must exist.
text                  Not an example, and not checked.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import click

from vcspec.cli import main
from vcspec.targets.registry import known_targets

ROOT = Path(__file__).resolve().parents[2]

_BLOCK = re.compile(
    r"(?:^ *<!-- (?P<key>needs|from): (?P<value>\S+) -->\n\n?)?"
    r"^(?P<fence> *```+)(?P<language>\w*).*\n(?P<body>(?:.*\n)*?)(?P=fence)$",
    re.MULTILINE,
)
_FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+\.\w+)\n")
_TOX_COMMANDS = {"verify": ["run"], "upgrade": ["diff"], "live": ["run"], "kind": ["run"]}


class WrongExample(AssertionError):
    pass


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    body: str
    needs: str | None
    excerpt_of: str | None


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            f"{page.name}:{text.count(chr(10), 0, found.start('fence')) + 1}",
            found["language"],
            textwrap.dedent(found["body"]),
            found["value"] if found["key"] == "needs" else None,
            found["value"] if found["key"] == "from" else None,
        )
        for found in _BLOCK.finditer(text)
    ]


def check_page(page, folder, needs=None):
    """Runs the page's console blocks that have these `needs`, and checks all its other blocks."""
    (folder / "vcspec").symlink_to(ROOT)
    (folder := folder / "project").mkdir()
    for shared in ("fixtures", "conformance/cases"):
        if shared in page.read_text(encoding="utf-8"):
            shutil.copytree(ROOT / shared, folder / shared)
    every = blocks(page)
    for index, block in enumerate(every):
        try:
            _check(block, every[index + 1 :], folder, needs)
        except WrongExample as wrong:
            raise WrongExample(f"{block.place}: {wrong}") from None


def _check(block, later, folder, needs):
    if block.excerpt_of:
        if _unindented(block.body) not in _unindented((ROOT / block.excerpt_of).read_text()):
            raise WrongExample(f"this is not in {block.excerpt_of}")
    elif block.language == "console":
        if block.needs == needs:
            _run_console(block.body, folder)
    elif block.language == "sh":
        for line in block.body.replace("\\\n", " ").splitlines():
            parse_commands(line)
    elif named := _FILE_NAME.match(block.body):
        _save(folder / named[1], block, later)
    elif block.language == "yaml" and re.search("^steps:", block.body, re.MULTILINE):
        (folder / "unnamed.yaml").write_text(block.body)
        _run_console("$ vcspec run unnamed.yaml", folder)
    elif block.language != "text":
        raise WrongExample("nothing checks this block; see docs/contributing.md")


def _unindented(text):
    return re.sub(r"(?m)^\s+", "", text)


def _save(path, block, later):
    if not any(path.stem in other.body for other in later):
        raise WrongExample(f"no later example uses {path.name}")
    body = block.body.partition("\n")[2] if block.language == "json" else block.body
    if block.language == "json":
        json.loads(body)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(body)


def _run_console(body, folder):
    before, *entries = re.split(r"(?m)^\$ ", body.replace("\\\n", " "))
    if before or not entries:
        raise WrongExample("a console block starts with '$ '")
    commands = [entry.partition("\n")[::2] for entry in entries]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # A tox in an example would take the folders of the tox that runs these tests.
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("TOX_")}
    for (command, shown), following in zip(commands, [*commands[1:], ("", "")], strict=True):
        if command == "echo $?":
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env={**inherited, "PATH": path, "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=1200,
        )
        status = int(following[1]) if following[0] == "echo $?" else 0
        if done.returncode != status:
            raise WrongExample(f"'{command}' exits {done.returncode}, not {status}:\n{done.stdout}")
        if shown.strip() and not _matches(shown, done.stdout):
            raise WrongExample(f"'{command}' prints something else:\n{done.stdout}")


def _matches(shown, printed):
    shown, printed = (re.sub(r"(?m) +$", "", text).strip() + "\n" for text in (shown, printed))
    pieces = re.split(r"(?m)^ *\.\.\.\n|\.\.\.", shown)
    return re.fullmatch(".*?".join(map(re.escape, pieces)), printed, re.DOTALL)


def parse_commands(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = list(lexer)
    for index, word in enumerate(words):
        if index and words[index - 1] not in ("|", "&&", ";") and "=" not in words[index - 1]:
            continue
        rest = list(takewhile(lambda later: later.strip("|&;<>"), words[index + 1 :]))
        if word == "vcspec":
            _parse_vcspec(rest)
        elif word == "tox" and rest[:1] == ["-e"]:
            _parse_tox(rest[1], rest[3:])


def _parse_tox(environments, arguments):
    sections = re.findall(r"(?m)^\[testenv:(.*)\]", (ROOT / "tox.ini").read_text())
    for environment in environments.split(","):
        if environment not in ["py", *re.findall(r"[\w-]+", " ".join(sections))]:
            raise WrongExample(f"tox has no environment '{environment}'")
        if environment in _TOX_COMMANDS:
            _parse_vcspec(_TOX_COMMANDS[environment] + arguments)


def _parse_vcspec(arguments):
    command = main
    while isinstance(command, click.Group) and arguments and not arguments[0].startswith("-"):
        name, *arguments = arguments
        command = command.get_command(click.Context(command), name)
        if command is None:
            raise WrongExample(f"vcspec has no command '{name}'")
    try:
        options, _, _ = command.make_parser(click.Context(command)).parse_args(arguments)
    except click.UsageError as error:
        raise WrongExample(error.format_message()) from None
    target = options.get("target")
    kinds = {name.partition(":")[0] for name in known_targets()}
    if isinstance(target, str) and target.partition(":")[0] not in kinds:
        raise WrongExample(f"there is no target '{target}'")
