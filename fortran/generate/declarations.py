"""The modules that mirror C: sheaf_types has its constants, types and callbacks, sheaf_c its functions."""

from __future__ import annotations

from headers import CALLBACK, Function, Interface, Variable
from source import block, module, procedure

NUMBERS = {
    "int": "integer(c_int)",
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "uint64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "double": "real(c_double)",
    "char": "character(kind=c_char)",
    "MPI_Comm": "integer(c_int)",
    CALLBACK: "type(c_funptr)",
}


def fortran_type(interface: Interface, base: str, stars: int = 0) -> str:
    if stars:
        return "type(c_ptr)"
    if base in interface.enums:
        return "integer(c_int)"
    if base in interface.structs or base in interface.handles:
        return f"type({base})"
    if base not in NUMBERS:
        raise ValueError(f"the C type {base} has no Fortran type")
    return NUMBERS[base]


def result_type(interface: Interface, function: Function) -> str | None:
    result = function.result
    is_void = result.base == "void" and not result.stars
    return None if is_void else fortran_type(interface, result.base, result.stars)


def bound_functions(interface: Interface) -> list[Function]:
    """All but the twins that take a Fortran communicator, which the others stand for."""
    return [f for f in interface.functions if all(p.base != "MPI_Fint" for p in f.parameters)]


def component(interface: Interface, field: Variable) -> str:
    declared = fortran_type(interface, field.base, field.stars)
    zeros = {"type(c_ptr)": "c_null_ptr", "type(c_funptr)": "c_null_funptr"}
    zero = f"{field.base}()" if field.base in interface.structs else "0"
    extent = f"({field.length})" if field.length else ""
    return f"{declared} :: {field.name}{extent} = {zeros.get(declared, zero)}"


def derived_type(interface: Interface, name: str) -> list[str]:
    fields = interface.structs[name]
    components = [component(interface, field) for field in fields]
    twin = []
    if fields[0].name == "size":  # a type cannot ask for its own size
        twin = block(f"type, bind(C) :: twin_{name}", components, "type")
        components[0] = f"integer(c_size_t) :: size = storage_size(twin_{name}()) / 8"
    return twin + block(f"type, bind(C), public :: {name}", components, "type")


def callback_dummy(interface: Interface, p: Variable) -> str:
    if p.stars == 1 and p.base != "void" and p.base not in interface.handles:
        return f"{fortran_type(interface, p.base)}, intent({'in' if p.const else 'inout'}) :: {p.name}(*)"
    return value_dummy(interface, p)


def value_dummy(interface: Interface, p: Variable) -> str:
    return f"{fortran_type(interface, p.base, p.stars)}, value :: {p.name}"


def c_procedure(interface: Interface, f: Function, name: str, dummies: list[str], binding: str) -> list[str]:
    result = result_type(interface, f)
    body = ["import", *dummies, *([f"{result} :: returned"] if result else [])]
    return procedure(name, [p.name for p in f.parameters], result, body, f" bind({binding})")


def types_module(interface: Interface) -> str:
    lines = [f"integer(c_int), parameter, public :: {name} = {n}" for name, n in interface.constants.items()]
    for name, text in interface.texts.items():
        # Fortran ignores case, and there is a function sheaf_version.
        own_name = name.replace("SHEAF_VERSION", "SHEAF_MODULE_VERSION")
        lines.append(f'character(*), parameter, public :: {own_name} = "{text}"')
    for name in interface.handles:
        lines += block(f"type, bind(C), public :: {name}", ["type(c_ptr) :: address = c_null_ptr"], "type")
    for name in interface.structs:
        lines += derived_type(interface, name)
    for f in interface.callbacks:
        body = c_procedure(interface, f, f.name, [callback_dummy(interface, p) for p in f.parameters], "C")
        lines += [f"public :: {f.name}", *block("abstract interface", body, "interface")]
    return module("sheaf_types", [], lines, [])


def c_module(interface: Interface) -> str:
    lines = []
    for f in bound_functions(interface):
        label = f.name.replace("sheaf_", "forward_") if f.header == "mpi.h" else f.name  # see mpi.c
        dummies = [value_dummy(interface, p) for p in f.parameters]
        body = c_procedure(interface, f, f"c_{f.name}", dummies, f"C, name='{label}'")
        lines += [f"public :: c_{f.name}", *block("interface", body, "interface")]
    return module("sheaf_c", ["sheaf_types"], lines, [])
