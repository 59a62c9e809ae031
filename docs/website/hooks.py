"""Hooks that draw the examples, and give each requirement its cases and its place in the model."""

import ast
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, FileSystemLoader
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from model_runs import example_run, jobs_in, model_runs

import vcspec_reference
from vcspec.reports.formats import TEMPLATES
from vcspec.requirements import requirements

_MODEL = Path(vcspec_reference.__file__).parent
_SECTION = re.compile(r"^### ([A-Z][A-Z0-9-]+)\n.*?(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_TITLED = re.compile(r"^### (\S+)\n\n\*\*(.+)\*\*$", re.MULTILINE)
_EXAMPLE = re.compile(r"^```yaml\n(title: .*?)^```\n", re.MULTILINE | re.DOTALL)
_ID = re.compile(r"\b[A-Z]+(?:-[A-Z0-9]+)+\b")

assert TEMPLATES.loader
_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([FileSystemLoader(Path(__file__).parent), TEMPLATES.loader])
)
_TEMPLATES.globals = _TEMPLATES.globals | {"jobs_in": jobs_in}


@dataclass(frozen=True)
class Place:
    file: str
    name: str
    source: str


def _definitions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, range]]:
    """Outer ones first."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            first = min(part.lineno for part in (child, *child.decorator_list))
            yield prefix + child.name, range(first - 1, child.end_lineno or first)
            yield from _definitions(child, f"{prefix}{child.name}.")


@cache
def _places() -> dict[str, list[Place]]:
    """The innermost definitions that name each requirement."""
    places: dict[str, list[Place]] = defaultdict(list)
    about_versions = {_MODEL / "profiles.py", *_MODEL.glob("defects/*.py")}
    for path in sorted(set(_MODEL.rglob("*.py")) - about_versions):
        lines = path.read_text("utf-8").splitlines()
        definitions = [("", range(len(lines))), *_definitions(ast.parse("\n".join(lines)))]
        for number, line in enumerate(lines):
            name, span = next(found for found in reversed(definitions) if number in found[1])
            for named in _ID.findall(line):
                source = textwrap.dedent("\n".join(lines[span.start : span.stop]))
                place = Place(path.relative_to(_MODEL).as_posix(), name, source)
                if place not in places[named]:
                    places[named].append(place)
    return places


def on_files(files: Files, config: Any) -> Files:
    style = _TEMPLATES.get_template("timeline.css").render()
    style += "\n.story .timeline svg { max-width: 100%; height: auto }\n"
    files.append(File.generated(config, "timeline.css", content=style))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if page.file.src_uri.startswith("life-of-"):
        return _EXAMPLE.sub(r"\g<0>\n<!-- example -->\n", markdown)
    if not page.file.src_uri.startswith("spec/"):
        return markdown
    markdown = _SECTION.sub(r"\g<0>\n<!-- evidence: \1 -->\n\n", markdown)
    return _TITLED.sub(lambda m: f"### {m[2]} {{#{m[1].lower()}}}\n\n`{m[1]}`", markdown)


def on_page_content(html: str, page: Any, **_: Any) -> str:
    """After Markdown has been rendered, which would take the pictures for text."""
    examples = iter(_EXAMPLE.findall(page.markdown))
    html = re.sub("<!-- example -->", lambda _: _drawn(next(examples)), html)
    return re.sub(r"<!-- evidence: (\S+) -->", lambda found: _evidence(found[1]), html)


def _drawn(example: str) -> str:
    drawing = _TEMPLATES.get_template("drawing.html").render(result=example_run(example))
    return f'<div class="story">{drawing}</div>'


def _evidence(requirement: str) -> str:
    runs = [(profile, result) for profile, result in model_runs() if requirement in result.covers]
    if requirement not in requirements() or not runs or not _places()[requirement]:
        raise PluginError(f"{requirement} needs a sentence, a case, and a place in the model")
    return _TEMPLATES.get_template("requirement.html").render(
        runs=runs, places=_places()[requirement]
    )
