"""The `sheaf` command, which an installed package carries beside its library."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("bin") / "sheaf"
    os.execv(program, ["sheaf", *sys.argv[1:]])


if __name__ == "__main__":
    main()
