"""table.py HEADERS OUTPUT: writes the extension's table of dense operations; see native/description.h."""

import ast
import sys
from pathlib import Path

from headers import Function, Interface, Variable, read_headers
from operations import DEFAULTS, OPERATIONS
from roles import Info, Operand, Operation, Use

KINDS = {"double": "real", "sheaf_scalar": "scalar"}  # any other option is an integer
SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Add: "+", ast.Sub: "-"}


class Entry:
    """One operation's part of the table."""

    def __init__(self, interface: Interface, function: Function, operation: Operation) -> None:
        self.constants, self.operation = interface.constants, operation
        self.name, self.parameters = function.name.removeprefix("sheaf_"), function.parameters[1:]
        pointers = [p.name for p in self.parameters if p.stars]
        if pointers != list(operation.operands):
            raise ValueError(f"{function.name} must be described by {', '.join(pointers)}, in that order")
        self.options = {p.name: KINDS.get(p.base, "integer") for p in self.parameters if not p.stars}
        wanted = [name for name, x in operation.operands.items() if x.optional and x.use is Use.WRITTEN]
        self.options |= dict.fromkeys([*operation.choices, *wanted], "flag")
        self.sizes: list[str] = []

    def option(self, name: str) -> str:
        kind = self.options[name].replace("flag", "integer")
        return f"options[{self.place(name)}].{kind}"

    def place(self, name: str) -> int:
        return list(self.options).index(name) if name in self.options else -1

    def number(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) if name in self.options:
                return self.option(name)
            case ast.Name(name) if name in self.constants:
                return name
            case ast.Constant(int(value)):
                return str(value)
            case ast.Compare(left, [sign], [right]) | ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return f"({self.number(left)} {SIGNS[type(sign)]} {self.number(right)})"
        raise ValueError(f"sheaf_{self.name}: cannot read '{ast.unparse(node)}' in a shape")

    def side(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) if len(name) == 1:
                self.sizes += [name] * (name not in self.sizes)
                return f"named_side({self.sizes.index(name)})"
            case ast.IfExp(test, body, other):
                return f"({self.number(test)} ? {self.side(body)} : {self.side(other)})"
            case ast.Call(ast.Name("min"), [first, *rest]):
                others = rest[0] if len(rest) == 1 else ast.Call(node.func, rest, [])
                return f"shorter_side({self.side(first)}, {self.side(others)})"
        return f"fixed_side({self.number(node)})"

    def actual(self, p: Variable) -> str:
        if not p.stars:
            return self.option(p.name)
        operand = f"operands[{list(self.operation.operands).index(p.name)}]"
        return operand if p.base == "sheaf_batch" else f"{operand} ? {operand}->values : NULL"

    def functions(self) -> list[str]:
        shapes = [
            f"    sides[{k}][{axis}] = {self.side(side.size)};"
            for k, x in enumerate(self.operation.operands.values())
            for axis, side in enumerate(x.sides())
        ]
        counts = {"OPERANDS": len(self.operation.operands), "OPTIONS": len(self.options)}
        counts["SIZES"] = len(self.sizes)
        return [
            *(f'_Static_assert({x} <= MOST_{n}, "sheaf_{self.name}");' for n, x in counts.items()),
            f"static void shape_{self.name}(const option *options, side (*sides)[2])",
            *("{", "    (void)options;", *shapes, "}"),
            f"static sheaf_status run_{self.name}(sheaf_context *ctx, const option *options,",
            "    const sheaf_batch *const *operands)",
            *("{", "    (void)options;"),
            f"    return sheaf_{self.name}(ctx, {', '.join(map(self.actual, self.parameters))});",
            "}",
        ]

    def role(self, name: str, x: Operand) -> str:
        missing = [side.may_be_missing for side in x.sides()]
        fields = {
            "name": f'"{name}"',
            "use": f"USE_{x.use.name}",
            "element": f"ELEMENT_{x.element.name}",
            "axes": len(missing),
            "may_lack": f"{{{', '.join(str(int(flag)) for flag in missing) or 0}}}",
            "optional": int(x.optional),
            "wanted_by": self.place(name),
            "in_place": int(x.in_place),
            "triangle": self.place("triangle") if x.triangular else -1,
            "diagonal": self.place("diagonal") if x.triangular else -1,
            "cause": f'"{x.cause}"' if isinstance(x, Info) else "NULL",
        }
        return initializer(fields)

    def keyword(self, name: str, kind: str) -> str:
        default = DEFAULTS.get(name, 0) if kind != "scalar" or name in ("alpha", "beta") else 0
        field = {"scalar": "scalar.re", "flag": "integer"}.get(kind, kind)
        return initializer({"name": f'"{name}"', "kind": f"OPTION_{kind.upper()}", f"usual.{field}": default})

    def row(self) -> str:
        roles = [self.role(*pair) for pair in self.operation.operands.items()]
        keywords = [self.keyword(*pair) for pair in self.options.items()]
        fields = {
            "name": f'"{self.name}"',
            "shape": f"shape_{self.name}",
            "run": f"run_{self.name}",
            "exact": int(self.operation.exact),
            "operand_count": len(roles),
            "option_count": len(keywords),
            "roles": f"{{{', '.join(roles)}}}",
            "keywords": f"{{{', '.join(keywords) or '{0}'}}}",
        }
        return initializer(fields)


def initializer(fields: dict[str, object]) -> str:
    return f"{{{', '.join(f'.{name} = {value}' for name, value in fields.items())}}}"


def table(interface: Interface) -> str:
    functions = {f.name: f for f in interface.functions}
    if unknown := OPERATIONS.keys() - functions.keys():
        raise ValueError(f"no header declares {min(unknown)}")
    entries = [Entry(interface, functions[name], operation) for name, operation in OPERATIONS.items()]
    constants = {name.removeprefix("SHEAF_"): value for name, value in interface.constants.items()}
    lines = [
        "/* Generated from the C headers and their description. */",
        '#include "description.h"',
        *(line for entry in entries for line in entry.functions()),
        "const operation operations[] = {",
        *(f"    {entry.row()}," for entry in entries),
        "    {0}};",
        "const constant constants[] = {",
        *(f'    {{"{name}", {value}}},' for name, value in constants.items()),
        "    {0}};",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        Path(sys.argv[2]).write_text(table(read_headers(Path(sys.argv[1]))))
    except (OSError, ValueError) as error:
        sys.exit(f"table.py: {error}")
