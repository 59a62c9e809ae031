"""Swaps the code of a model's functions for edited code, and back."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType

from faults.fault import Edit


class Patch:
    """In force only inside `applied`, so that the sound model can run in the same process."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        sources: dict[FunctionType, str] = {}
        for edit in edits:
            function = _find(edit.function)
            source = sources.get(function) or _source(function)
            if (count := source.count(edit.old)) != 1:
                raise LookupError(f"'{edit.old}' occurs {count} times, not once, in:\n{source}")
            sources[function] = source.replace(edit.old, edit.new)
        self._faulty = {function: _compile(source) for function, source in sources.items()}
        self._sound = {function: function.__code__ for function in sources}

    @contextmanager
    def applied(self) -> Iterator[None]:
        _install(self._faulty)
        try:
            yield
        finally:
            _install(self._sound)


def _install(codes: dict[FunctionType, CodeType]) -> None:
    for function, code in codes.items():
        function.__code__ = code


def _find(name: str) -> FunctionType:
    """By `function` or `Class.method`, in the models and in the rigs that play their world."""
    owner, _, method = name.partition(".")
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("vcspec_reference.", "vcspec.targets.")):
            found = vars(module).get(owner)
            if getattr(found, "__module__", None) == module_name:
                found = vars(found).get(method) if method else found
                function = found.fget if isinstance(found, property) else found
                if isinstance(function, FunctionType):
                    return function
    raise LookupError(f"the models have no function {name}")


def _source(function: FunctionType) -> str:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    if ast.get_docstring(definition):
        del definition.body[0]
    definition.decorator_list = []
    definition.returns = None
    return ast.unparse(definition)


def _compile(source: str) -> CodeType:
    constants = compile(source, "<fault>", "exec").co_consts
    # The code of a lambda among the default arguments would come first.
    return [constant for constant in constants if isinstance(constant, CodeType)][-1]
