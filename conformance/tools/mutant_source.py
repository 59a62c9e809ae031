"""Mutants of the models, made with mutmut's operators.

mutmut's own runner leaves out constants and decorated functions, and starts pytest for each mutant.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

import vcspec_reference

MODELS = Path(vcspec_reference.__file__).parent
# The one lists names. The other is a table of versions, which the real versions are held to.
LEFT_OUT = ("__init__.py", "profiles.py")


@dataclass(frozen=True)
class Mutant:
    name: str  # the function and its changed text, so that it outlives edits elsewhere
    path: Path
    lines: range
    source: str


class _Sites(cst.CSTVisitor):
    """Every node that is run as part of a model, with the function or class around it."""

    def __init__(self) -> None:
        self.found: list[tuple[cst.CSTNode, list[str]]] = []
        self._scope: list[str] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            self._scope.append(node.name.value)
        self.found.append((node, list(self._scope)))
        return not isinstance(node, cst.Annotation | cst.Decorator)

    def on_leave(self, original_node: cst.CSTNode) -> None:
        if isinstance(original_node, cst.FunctionDef | cst.ClassDef):
            self._scope.pop()


def model_files() -> list[Path]:
    return [path for path in sorted(MODELS.glob("*.py")) if path.name not in LEFT_OUT]


def mutants_of(path: Path) -> Iterator[Mutant]:
    original = path.read_text(encoding="utf-8")
    wrapper = MetadataWrapper(cst.parse_module(original))
    positions = wrapper.resolve(PositionProvider)
    wrapper.module.visit(sites := _Sites())
    names: Counter[str] = Counter()
    for node, scope in sites.found:
        for kind, _, operator in mutation_operators:
            for replacement in operator(node) if isinstance(node, kind) else ():
                mutated = wrapper.module.deep_replace(node, replacement)
                source = cst.ensure_type(mutated, cst.Module).code
                name = f"{'.'.join([path.stem, *scope])}: {_change(original, source)}"
                names[name] += 1
                name += f" ({names[name]})" if names[name] > 1 else ""
                lines = range(positions[node].start.line, positions[node].end.line + 1)
                yield Mutant(name, path, lines, source)


def _change(original: str, mutated: str) -> str:
    old, new = original.splitlines(), mutated.splitlines()
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    same = next(
        (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]),
        min(len(old), len(new)),
    )
    changed = " ".join(line.partition("  # ")[0].strip() for line in new[same:])
    return changed or "without " + " ".join(line.strip() for line in old[same:])
