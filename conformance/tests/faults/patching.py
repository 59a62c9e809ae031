"""Swaps the code of a model's functions for edited code, and back."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FunctionType

from faults.fault import Edit

# A fault that reached the rules would change its own judge.
_SPARED = re.compile(r"\.(defects|rules|history|outages)")


class Patch:
    """In force only inside `applied`, so that the sound model can run in the same process."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        sources: dict[FunctionType, str] = {}
        for edit in edits:
            near = {f: sources.get(f) or _source(f) for f in _functions(edit.within)}
            fits = [f for f, source in near.items() for _ in range(source.count(edit.old))]
            if len(fits) != 1:
                names = [function.__qualname__ for function in fits]
                raise LookupError(f"'{edit.old}' occurs {len(fits)} times, not once: {names}")
            sources[fits[0]] = near[fits[0]].replace(edit.old, edit.new)
        self._codes = [(f, f.__code__, _compile(source)) for f, source in sources.items()]

    @contextmanager
    def applied(self) -> Iterator[None]:
        for function, _, faulty in self._codes:
            function.__code__ = faulty
        try:
            yield
        finally:
            for function, sound, _ in self._codes:
                function.__code__ = sound


@cache
def _functions(within: str | None) -> list[FunctionType]:
    """Those of the models. With a name, those of that name or class, in the adapters as well."""
    return [
        function
        for name, module in list(sys.modules.items())
        if name.startswith("vcspec" if within else "vcspec_reference") and not _SPARED.search(name)
        for owner in vars(module).values()
        for member in (vars(owner).values() if isinstance(owner, type) else [owner])
        if isinstance(function := getattr(member, "fget", member), FunctionType)
        and function.__code__.co_filename == module.__file__
        and function.__name__ != "<lambda>"
        and (not within or f".{within}." in f".{function.__qualname__}.")
    ]


@cache
def _source(function: FunctionType) -> str:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    if ast.get_docstring(definition):
        del definition.body[0]
    definition.decorator_list, definition.returns = [], None
    return ast.unparse(definition)


def _compile(source: str) -> CodeType:
    # In a class, so that it can call super() as the sound code does.
    code = compile("class Faulty:\n" + textwrap.indent(source, " "), "<fault>", "exec")
    for _ in ("the class", "the function"):
        # The code of a lambda among the default arguments would come first.
        code = [constant for constant in code.co_consts if isinstance(constant, CodeType)][-1]
    return code
