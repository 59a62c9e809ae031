"""Mutants of the models, made with mutmut's operators.

mutmut's own runner leaves out constants and decorated functions, and starts pytest for each mutant.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

import vcspec_reference

MODELS = Path(vcspec_reference.__file__).parent
# Names, and tables that no model runs: the real versions are held to one, the model to the other.
_TABLES = ("__init__.py", "profiles.py")
# These judge a model and are no part of one. The fault catalogue shows that each rule can fail.
_RULES = MODELS / "rules"
_DEFINITIONS = (cst.FunctionDef, cst.ClassDef, cst.Assign, cst.AnnAssign)
_TOKEN = re.compile(r'"[^"\n]*"|\w+|[<>=!+*/|&-]+|\S')


@dataclass(frozen=True)
class Mutant:
    name: str  # its definition and the words that change, so that it outlives other edits
    path: Path
    lines: range
    source: str


def _sites(node: cst.CSTNode, scope: str = "") -> Iterator[tuple[cst.CSTNode, str]]:
    """Every node that is run as part of a model, with the names of what it defines or assigns."""
    named = node.targets[0] if isinstance(node, cst.Assign) else node
    name = getattr(named, "name", None) or getattr(named, "target", None)
    if isinstance(node, _DEFINITIONS) and isinstance(name, cst.Name):
        scope = f"{scope}.{name.value}".lstrip(".")
    yield node, scope
    if not isinstance(node, cst.Annotation | cst.Decorator):
        for child in node.children:
            yield from _sites(child, scope)


def model_files() -> list[Path]:
    files = sorted(MODELS.rglob("*.py"))
    return [path for path in files if path.name not in _TABLES and _RULES not in path.parents]


def mutants_of(path: Path) -> Iterator[Mutant]:
    wrapper = MetadataWrapper(cst.parse_module(path.read_text(encoding="utf-8")))
    module, positions = wrapper.module, wrapper.resolve(PositionProvider)
    names: Counter[str] = Counter()
    for node, scope in _sites(module):
        for kind, _, operator in mutation_operators:
            for new in operator(node) if isinstance(node, kind) else ():
                name = f"{scope}: {_change(module.code_for_node(node), module.code_for_node(new))}"
                names[name] += 1
                name += f" ({names[name]})" if names[name] > 1 else ""
                lines = range(positions[node].start.line, positions[node].end.line + 1)
                source = cst.ensure_type(module.deep_replace(node, new), cst.Module).code
                yield Mutant(name, path, lines, source)


def _change(original: str, mutated: str) -> str:
    old, new = _TOKEN.findall(original), _TOKEN.findall(mutated)
    for end in (0, -1):
        while old and new and old[end] == new[end]:
            del old[end], new[end]
    return " ".join([*old, "->", *new]).replace(" . ", ".")
