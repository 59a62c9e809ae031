"""The reference sections of the manual, as Markdown, from the declarations in vcspec."""

import ast
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from typing_extensions import is_typeddict

from vcspec import yamlfile
from vcspec.base import Given, Step
from vcspec.base.verbs import MAX_DURATION
from vcspec.cases import expansion, loader
from vcspec.cases.schema import Schema, arguments_schema, fields_schema
from vcspec.subjects import SUBJECTS, VERBS
from vcspec.targets.protocol import Hello


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(f"| {' | '.join(' '.join(c.split()) for c in line)} |" for line in lines)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _kind(schema: Schema) -> str:
    if schema.get("title") in ("name", "duration", "event"):
        return str(schema["title"])
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return _code(schema["enum"])
    if schema.get("type") == "array":
        return f"list of {_kind(schema['items'])}".removesuffix(" of anything")
    if schema.get("type") == "object":
        entry = schema.get("additionalProperties")
        return f"map to {_kind(entry)}" if isinstance(entry, dict) else "map"
    return "text" if isinstance(schema.get("type"), list) else str(schema.get("type", "anything"))


def _default(schema: Schema, name: str) -> str:
    default = schema["properties"][name].get("default")
    if name in schema.get("required", ()):
        return "required"
    if isinstance(default, dict):
        default = {key: value for key, value in default.items() if value is not None}
    if default is None or default in ([], {}):
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


def _fields(schema: Schema) -> str:
    rows = [
        (f"`{name}`", _kind(field), _default(schema, name), field.get("description", ""))
        for name, field in schema["properties"].items()
    ]
    return _table(("Key", "Value", "Default", "Meaning"), rows)


def _case() -> str:
    schema = fields_schema(loader.CaseFile)
    del schema["properties"]["given"]["default"]  # it has a table of its own
    return _fields(schema)


def _subjects(step: type[Step]) -> list[str]:
    return [name for name, subject in SUBJECTS.items() if step.verb in subject.verbs]


def _verb(step: type[Step]) -> Iterator[str]:
    yield f"### {step.verb}"
    yield inspect.getdoc(step) or ""
    facts = [f"{step.level.capitalize()} level."]
    if len(_subjects(step)) > 1:
        facts.append(f"For {', '.join(_subjects(step))}.")
    if step.shorthand:
        facts.append(f"`{step.verb}: X` sets `{step.shorthand}`.")
    if step.expectations:
        facts.append(f"It checks {_code(f for f in step.model_fields if f in step.expectations)}.")
    yield " ".join(facts)
    schema = arguments_schema(step)
    if step.verb == "expect":  # what it leaves out is not checked, so its defaults mean nothing
        for field in schema["properties"].values():
            field.pop("default", None)
    if schema["properties"]:
        yield _fields(schema)


def verbs() -> str:
    groups: dict[str, list[str]] = {}
    for step in VERBS.values():
        group = _subjects(step)[0].capitalize() if len(_subjects(step)) == 1 else "Shared"
        groups.setdefault(group, [f"## {group} verbs"]).extend(_verb(step))
    return "\n\n".join(block for blocks in groups.values() for block in blocks)


def limits() -> str:
    rows = [
        ("Size of a file", f"{yamlfile.MAX_BYTES // 2**20} MiB"),
        ("Nesting", f"{yamlfile.MAX_DEPTH} levels"),
        ("What a file's aliases expand to", f"{yamlfile.MAX_ALIAS_NODES:,} values"),
        ("Steps in a case, with repeats and ranges written out", f"{expansion.MAX_STEPS:,}"),
        ("Steps and names in a file, likewise", f"{loader.MAX_FILE_WEIGHT:,}"),
        ("Time that passes in a case", f"{MAX_DURATION // 3_600_000} h"),
    ]
    return _table(("What", "At most"), rows)


def requests() -> str:
    """A message can differ from the step as written, so each is taken from a real step."""
    steps = {step.verb: step for case in loader.builtin_cases() for step in case.scenario.steps}
    rows = [
        (
            f"[`{verb}`](verbs.md#{verb})",
            ", ".join(_subjects(step)),
            _code(key for key in steps[verb].message() if key != "verb"),
            step.result.json_schema()["title"] if step.result else "",
        )
        for verb, step in VERBS.items()
        if verb != "expect"
    ]
    return _table(("Verb", "Subjects", "Arguments", "Result"), rows)


def replies() -> str:
    """Each subject's state and results, and the shapes that they are made of."""
    shapes: dict[type, Mapping[str, str]] = {}
    for subject in SUBJECTS.values():
        for shape in vars(inspect.getmodule(subject.state_type)).values():
            if is_typeddict(shape):
                shapes[shape] = subject.expect.offered_by if shape is subject.state_type else {}
    return "\n\n".join(filter(None, (b for s in shapes for b in _shape(s, shapes[s]))))


def _shape(shape: type, offers: Mapping[str, str]) -> list[str]:
    rows: list[list[str]] = []
    for node in ast.iter_child_nodes(ast.parse(inspect.getsource(shape)).body[0]):
        if isinstance(node, ast.AnnAssign):
            key = ast.unparse(node.target)
            offer = f"Due with the offer `{offers[key]}`. " if key in offers else ""
            rows.append([f"`{key}`", _json_type(node.annotation), offer])
        elif rows and isinstance(node, ast.Expr):
            rows[-1][-1] += ast.literal_eval(node.value)
    keys = _table(("Key", "Value", "Meaning"), rows) if rows else ""
    return [f"### {shape.__name__}", shape.__doc__ or "", keys]


def _json_type(node: ast.expr) -> str:
    if isinstance(node, ast.BinOp):
        return f"{_json_type(node.left)} or {_json_type(node.right)}"
    if not isinstance(node, ast.Subscript):
        words = {"str": "text", "int": "integer", "bool": "boolean", "None": "null"}
        return words.get(ast.unparse(node), ast.unparse(node))
    inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    outer = ast.unparse(node.value)
    if outer == "Literal":
        return _code(map(ast.literal_eval, inner))
    forms = {"list": "list of {}", "dict": "map to {}", "NotRequired": "{} (optional)"}
    return forms[outer].format(_json_type(inner[-1]))


def offers() -> str:
    blocks = []
    for subject in SUBJECTS.values():
        features = subject.features
        blocks += [
            f"### Offers for `{subject.name}`",
            f"Verbs: {_code(sorted(subject.offers - features.keys()))}.",
            _table(("Feature", "Meaning"), [(f"`{n}`", words) for n, words in features.items()]),
        ]
    return "\n\n".join(blocks)


SECTIONS = {
    "case": _case,
    "given": lambda: _fields(fields_schema(Given)),
    "limits": limits,
    "verbs": verbs,
    "hello": lambda: _fields(fields_schema(Hello)),
    "requests": requests,
    "replies": replies,
    "offers": offers,
}
