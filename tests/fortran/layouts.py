"""layouts.py HEADERS OUTPUT: writes a test of Fortran's constants, sizes and offsets against C's."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "fortran/generate"))
from headers import read_headers
from source import module, procedure


def facts(interface):
    """Pairs of expressions, in C and in Fortran, that must be equal."""
    for name in interface.constants:
        yield name, name
    for name, fields in interface.structs.items():
        sample = f"a_{name}"
        yield f"sizeof({name})", f"c_sizeof({sample})"
        if fields[0].name == "size":
            yield f"sizeof({name})", f"{sample}%size"
        for field in fields:
            own = f"{sample}%{field.name}"
            yield f"sizeof((({name} *)0)->{field.name})", f"c_sizeof({own})"
            yield f"offsetof({name}, {field.name})", f"place(c_loc({own})) - place(c_loc({sample}))"


def main(headers, output):
    interface = read_headers(headers)
    pairs = list(facts(interface))
    in_c = "".join(f"    (int64_t){c},\n" for c, _ in pairs)
    includes = "".join(f"#include <sheaf/{h.name}>\n" for h in headers.glob("*.h") if h.name != "mpi.h")
    (output / "facts.c").write_text(f"{includes}const int64_t facts[] = {{\n{in_c}}};\n")

    declarations = [
        f"integer(c_int64_t), public, bind(C) :: facts({len(pairs)})",
        "public :: compare_layouts",
    ]
    declarations += [f"type({name}), target :: a_{name}" for name in interface.structs]
    body = [
        f"call expect(facts({k}) == {fortran}, '{c.replace(' ', '')}')"
        for k, (c, fortran) in enumerate(pairs, 1)
    ]
    place = [
        "type(c_ptr) :: address",
        "integer(c_intptr_t) :: returned",
        "returned = transfer(address, returned)",
    ]
    procedures = procedure("compare_layouts", [], None, body) + procedure(
        "place", ["address"], "integer", place
    )
    (output / "layouts.f90").write_text(module("layouts", ["harness"], declarations, procedures))


main(Path(sys.argv[1]), Path(sys.argv[2]))
