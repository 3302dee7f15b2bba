"""The words in which operations.py describes an operand.

A shape is "rows, cols" for a matrix, "length" for a vector, or "" for a plain array with one entry for each
matrix. A side is an expression in Python's syntax, of:

    m, n, ...         sizes, each of one letter. The first input that has one sets it.
    r?                a size that may be missing: an input with one axis is a vector, and results lack it too
    min(...)          of sides
    x if c else y     where c depends on options alone. Whole shapes may be chosen so too.
    end - first       options and the headers' constants
"""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from enum import Enum, auto


class Use(Enum):
    READ = auto()
    UPDATED = auto()
    WRITTEN = auto()


class Element(Enum):
    OWN = auto()  # the call's type
    REAL = auto()  # of the call's precision
    INDEX = auto()  # an int32_t that counts from 1
    INTEGER = auto()  # any other int32_t
    DOUBLE = auto()


@dataclass(frozen=True)
class Side:
    size: ast.expr
    may_be_missing: bool


@dataclass(frozen=True)
class Operand:
    shape: str = ""
    element: Element = Element.OWN
    optional: bool = False  # it may be NULL
    trans: str = ""  # the option for whose op(A) the shape holds
    triangular: bool = False  # only what the options `triangle` and `diagonal` name is read
    in_place: bool = False  # it may be the first operand itself
    use = Use.READ

    def sides(self) -> list[Side]:
        if not self.shape:
            return []
        sides = _sides(ast.parse(re.sub(r"(\w)\?", r"+\1", self.shape), mode="eval").body)
        if not self.trans:
            return sides
        return _choose(ast.parse(f"{self.trans} == SHEAF_NO_TRANS", mode="eval").body, sides, sides[::-1])


def _choose(test: ast.expr, first: list[Side], second: list[Side]) -> list[Side]:
    return [Side(ast.IfExp(test, x.size, y.size), x.may_be_missing) for x, y in zip(first, second)]  # noqa: B905


def _sides(node: ast.expr) -> list[Side]:
    if isinstance(node, ast.Tuple):
        return [side for part in node.elts for side in _sides(part)]
    if isinstance(node, ast.IfExp):
        return _choose(node.test, _sides(node.body), _sides(node.orelse))
    return [Side(node.operand, True) if isinstance(node, ast.UnaryOp) else Side(node, False)]


class Read(Operand):
    pass


class Updated(Operand):
    use = Use.UPDATED


class Written(Operand):
    use = Use.WRITTEN


@dataclass(frozen=True)
class Info(Written):
    """`info`. A positive entry means that its matrix is `cause`."""

    element: Element = Element.INTEGER
    cause: str = "not finite"


class Operation:
    """The operands of sheaf_NAME, by their names there. Its other parameters are its options.

    `choices` are further options, which only choose among the shapes that the function allows its results.
    An `exact` operation sums products, so its results on integers are integers.
    """

    def __init__(self, *choices: str, exact: bool = False, **operands: Operand) -> None:
        self.choices, self.exact, self.operands = choices, exact, operands
