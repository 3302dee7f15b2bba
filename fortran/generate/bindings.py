"""bindings.py HEADERS OUTPUT: writes the Fortran modules for a folder of C headers into the folder OUTPUT."""

import sys
from pathlib import Path

from declarations import c_module, types_module
from headers import read_headers
from wrappers import functions_module


def main(headers: Path, output: Path) -> None:
    interface = read_headers(headers)
    (output / "types.f90").write_text(types_module(interface))
    (output / "c.f90").write_text(c_module(interface))
    (output / "functions.f90").write_text(functions_module(interface))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError) as error:
        sys.exit(f"bindings.py: {error}")
