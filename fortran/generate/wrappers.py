"""The module sheaf_functions: for each C function, a generic procedure with one wrapper for each form."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from declarations import bound_functions, fortran_type, result_type
from headers import Function, Interface, Variable
from operands import DEVICE_ARRAYS, INCREMENTS, LISTS, is_among, role_of, takes_arrays
from roles import Element, Use
from source import block, module, procedure


@dataclass(frozen=True)
class Kind:
    letter: str
    number: str
    code: str


S = Kind("s", "real(c_float)", "SHEAF_F32")
D = Kind("d", "real(c_double)", "SHEAF_F64")
C = Kind("c", "complex(c_float)", "SHEAF_C64")
Z = Kind("z", "complex(c_double)", "SHEAF_C128")
INDEX = Kind("i", "integer(c_int32_t)", "SHEAF_I32")
REAL_KIND = {S: S, D: D, C: S, Z: D}


@dataclass(frozen=True)
class Form:
    """One way to call a function."""

    kind: Kind | None  # of the arrays that stand for batches; None for descriptors
    host_lists: bool  # `info` and its like are arrays, and not addresses
    narrow: bool  # sizes are default integers

    @property
    def suffix(self) -> str:
        operands = self.kind.letter if self.kind else "lists" if self.host_lists else "plain"
        return operands + ("_32" if self.narrow else "")


@dataclass(frozen=True)
class Argument:
    dummy: str | None  # its declaration
    actual: str  # what C gets
    recorded: bool = False  # `actual` is an address that the call's record gives, and may refuse


def is_size(p: Variable) -> bool:
    return p.base in ("int64_t", "size_t") and not p.stars


def is_info(p: Variable) -> bool:
    return p.base == "int32_t" and p.stars == 1 and not p.const


def is_destructor(f: Function) -> bool:
    return f.name.endswith("destroy") and len(f.parameters) == 1


def choices(applies: bool) -> list[bool]:
    return [False, True] if applies else [False]


def forms(f: Function) -> list[Form]:
    lists = choices(any(map(is_info, f.parameters)))
    found = [Form(None, *choice) for choice in product(lists, choices(any(map(is_size, f.parameters))))]
    if takes_arrays(f.name):
        widths = choices(any(is_size(p) and p.name not in INCREMENTS for p in f.parameters))
        found += [Form(kind, True, narrow) for kind, narrow in product(REAL_KIND, widths)]
    return found


def array_dummy(f: Function, p: Variable, number: str, written: bool) -> str:
    """With `contiguous`, the compiler packs a section and unpacks it again."""
    optional = ", optional" if role_of(f.name, p.name).optional else ""
    return f"{number}, contiguous, target{optional}, intent({'inout' if written else 'in'}) :: {p.name}(..)"


def native_argument(f: Function, p: Variable, kind: Kind) -> Argument | None:
    """An argument that differs where arrays stand for batches."""
    role = role_of(f.name, p.name)
    own = {Element.OWN: kind, Element.REAL: REAL_KIND[kind], Element.DOUBLE: D}.get(role.element, INDEX)
    written = role.use is not Use.READ
    if p.base == "sheaf_batch":
        dummy = array_dummy(f, p, own.number, written)
        return Argument(dummy, f"add_array(record, '{p.name}', {own.code}, {p.name})", True)
    if p.stars and p.base in ("void", "double"):
        dummy = array_dummy(f, p, own.number, not p.const)
        return Argument(dummy, f"add_list(record, '{p.name}', {p.name})", True)
    if p.base == "sheaf_scalar":
        parts = f"real({p.name}, c_double), aimag(cmplx({p.name}, kind=c_double))"
        return Argument(f"{kind.number}, intent(in) :: {p.name}", f"sheaf_scalar({parts})")
    if p.base == "double":
        return Argument(f"{REAL_KIND[kind].number}, intent(in) :: {p.name}", f"real({p.name}, c_double)")
    return Argument(None, "1_c_int64_t") if p.name in INCREMENTS else None


def list_argument(f: Function, p: Variable, element: str) -> Argument:
    """A list has `count` entries, or else one for each member of the call's batches."""
    dummy = array_dummy(f, p, element, not p.const)
    if p.const and any(other.name == "count" for other in f.parameters):
        return Argument(dummy, f"add_list(record, '{p.name}', {p.name}, int(count, c_int64_t))", True)
    if any(other.base == "sheaf_batch" for other in f.parameters):
        return Argument(dummy, f"add_list(record, '{p.name}', {p.name})", True)
    return Argument(dummy, f"address_of({p.name})")


def pointer_argument(interface: Interface, f: Function, p: Variable, form: Form) -> Argument:
    name, address = p.name, f"address_of({p.name})"
    if is_among(LISTS, f.name, name) or (is_info(p) and form.host_lists):
        return list_argument(f, p, fortran_type(interface, p.base))
    if p.base == "char":
        return Argument(f"character(*), optional, intent(in) :: {name}", f"add_text(record, {name})", True)
    if p.base in interface.handles and p.stars == 2:
        return Argument(f"type({p.base}), target, optional, intent(out) :: {name}", address)
    if p.base in interface.handles:
        intent = "inout" if is_destructor(f) else "in"
        return Argument(f"type({p.base}), intent({intent}) :: {name}", f"{name}%address")
    if p.base in interface.structs:
        dummy = f"type({p.base}), target, optional, intent({'in' if p.const else 'inout'}) :: {name}"
        may_refuse = form.host_lists or any(is_among(LISTS, f.name, other.name) for other in f.parameters)
        if p.base == "sheaf_batch" and may_refuse:
            return Argument(dummy, f"add_batch(record, {name})", True)
        return Argument(dummy, address)
    if not p.const and name not in DEVICE_ARRAYS and (p.stars == 2 or p.base == "int64_t"):
        return Argument(
            f"{fortran_type(interface, p.base, p.stars - 1)}, target, intent(out) :: {name}", address
        )
    return Argument(f"type(c_ptr), intent(in) :: {name}", name)


def argument(interface: Interface, f: Function, p: Variable, form: Form) -> Argument:
    if form.kind and (native := native_argument(f, p, form.kind)):
        return native
    if p.stars:
        return pointer_argument(interface, f, p, form)
    if form.narrow and is_size(p):
        return Argument(f"integer(c_int32_t), intent(in) :: {p.name}", f"int({p.name}, c_{p.base})")
    return Argument(f"{fortran_type(interface, p.base)}, intent(in) :: {p.name}", p.name)


def recording(name: str, a: Argument) -> list[str]:
    """The record takes no optional arrays, since gfortran would take some empty ones for absent."""
    assignment = f"{name}_at = {a.actual}"
    if ", optional," in (a.dummy or ""):
        return [f"{name}_at = c_null_ptr", f"if (present({name})) {assignment}"]
    return [assignment]


def wrapper(interface: Interface, f: Function, form: Form) -> list[str]:
    arguments = {p.name: argument(interface, f, p, form) for p in f.parameters}
    recorded = {name: a for name, a in arguments.items() if a.recorded}
    actuals = [f"{name}_at" if a.recorded else a.actual for name, a in arguments.items()]
    call = f"c_{f.name}({', '.join(actuals)})"
    result = result_type(interface, f)
    if f.result.base == "char":
        result, last = "character(:), allocatable", [f"call read_text({call}, returned)"]
    else:
        last = [f"returned = {call}" if result else f"call {call}"]
    if is_destructor(f):
        last.append(f"{actuals[0]} = c_null_ptr")
    if any(p.base != "char" and p.name in recorded for p in f.parameters):
        owner = "first_of(contexts)" if "contexts" in arguments else "ctx"
        last.append(f"call report(record, {owner}, '{f.name}', returned)")

    body = [a.dummy for a in arguments.values() if a.dummy] + ([f"{result} :: returned"] if result else [])
    if recorded:
        body += ["type(call_record), target :: record", *(f"type(c_ptr) :: {name}_at" for name in recorded)]
        body += [line for name, a in recorded.items() for line in recording(name, a)]
    dummies = [name for name, a in arguments.items() if a.dummy]
    return procedure(f"{f.name}_{form.suffix}", dummies, result, body + last)


def functions_module(interface: Interface) -> str:
    generics, wrappers = [], []
    for f in bound_functions(interface):
        specifics = [f"module procedure {f.name}_{form.suffix}" for form in forms(f)]
        generics += [f"public :: {f.name}", *block(f"interface {f.name}", specifics, "interface")]
        for form in forms(f):
            wrappers += wrapper(interface, f, form)
    return module("sheaf_functions", ["sheaf_types", "sheaf_c", "sheaf_arguments"], generics, wrappers)
