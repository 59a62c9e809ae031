"""-k: words joined by and, or, not and brackets, each sought in a case's id and requirements."""

import ast
import re
import shlex

from vcspec.cases.case import Case
from vcspec.errors import InputError

_WORD = re.compile(r"[^\s()]+")


def matching(cases: list[Case], expression: str) -> list[Case]:
    if not expression.strip():
        return cases
    quoted = _WORD.sub(
        lambda w: w[0] if w[0] in ("and", "or", "not") else f"({w[0]!r})", expression
    )
    try:
        tree = ast.parse(" ".join(quoted.split()), mode="eval").body
        chosen = [case for case in cases if _holds(tree, " ".join([case.id, *case.covers]).lower())]
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(f"-k {shlex.quote(expression)} is not a valid expression") from None
    if not chosen:
        raise InputError(f"-k {shlex.quote(expression)} selects no case")
    return chosen


def _holds(node: ast.expr, words: str) -> bool:
    match node:
        case ast.Constant(str(word)):
            return word.lower() in words
        case ast.UnaryOp(operand=operand):
            return not _holds(operand, words)
        case ast.BoolOp(operator, operands):
            results = [_holds(operand, words) for operand in operands]
            return all(results) if isinstance(operator, ast.And) else any(results)
    raise SyntaxError
