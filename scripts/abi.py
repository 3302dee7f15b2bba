#!/usr/bin/env python3
"""Compares libraries with a baseline of their binary interface, or renews the baseline."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Nothing that depends on the machine or on line numbers.
ABIDW = """abidw --exported-interfaces-only --drop-undefined-syms --no-architecture --no-corpus-path
    --no-comp-dir-path --no-elf-needed --no-show-locs --no-parameter-names --type-id-style hash"""
CONSTANTS = "constants.txt"
# The baseline leaves these out.
OTHER_NAMES = ("mangled-name", "elf-symbol-id")
USUAL = {
    "elf-symbol": {
        "type": "func-type",
        "binding": "global-binding",
        "visibility": "default-visibility",
        "is-defined": "yes",
    },
    "function-decl": {"visibility": "default", "binding": "global", "size-in-bits": "64"},
    "data-member": {"access": "public"},
    "var-decl": {"visibility": "default"},
}


def output_of(*command: str | Path, given: str | None = None) -> str:
    return subprocess.run(command, input=given, text=True, stdout=subprocess.PIPE, check=True).stdout


def compile_headers(folders: list[Path], *options: str | Path) -> str:
    files = [path for folder in folders for path in sorted(folder.glob("*.h")) if path.name != "mpi.h"]
    source = "".join(f'#include "{path.resolve()}"\n' for path in files)
    return output_of("cc", *(f"-I{folder.parent}" for folder in folders), *options, "-xc", "-", given=source)


def list_constants(headers: list[Path], scratch: Path) -> list[str]:
    """Enumerators and integer macros. libabigail sees only those that a function's type leads to."""
    compile_headers(headers, "-c", "-g", "-fno-eliminate-unused-debug-types", "-o", scratch / "all.o")
    dump = output_of("readelf", "--debug-dump=info", scratch / "all.o")
    pairs = re.findall(r"DW_TAG_enumerator\)\n.*: (\w+)\n.*DW_AT_const_value *: (\S+)", dump)
    pairs += re.findall(r"#define (\w+) \(?(-?\d+)\)?$", compile_headers(headers, "-E", "-dM"), re.M)
    return sorted(f"{name} {value}" for name, value in pairs if name.lower().startswith(("sheaf", "magma")))


def list_handles(headers: list[Path]) -> set[str]:
    """Structs that the headers do not define. abidw goes by file names, which private headers share."""
    text = compile_headers(headers, "-E")
    return set(re.findall(r"struct (\w+)", text)) - set(re.findall(r"struct (\w+)\s*\{", text))


def describe(library: Path, handles: set[str]) -> Element:
    """The exported declarations and the public types that they lead to, whatever file each is in."""
    corpus = ElementTree.fromstring(output_of(*ABIDW.split(), library))
    units = corpus.findall("abi-instr")
    if not units:
        return corpus
    nodes = [node for unit in units for node in unit]
    types = {node.attrib["id"]: node for node in nodes if "id" in node.attrib}
    types |= {struct.attrib["id"]: struct for struct in structs(corpus) if struct in nodes}
    for key, node in types.items():
        if node.tag == "class-decl" and node.attrib["name"] in handles:
            opaque = {
                "name": node.attrib["name"],
                "is-struct": "yes",
                "is-declaration-only": "yes",
                "id": key,
            }
            types[key] = Element("class-decl", opaque)
    exported = {node.attrib["elf-symbol-id"]: node for node in nodes if "elf-symbol-id" in node.attrib}
    if unknown := {symbol.attrib["name"] for symbol in corpus.iter("elf-symbol")} - exported.keys():
        sys.exit(f"{library} has no debug information for {', '.join(sorted(unknown))}")
    used: dict[str, Element] = {}
    waiting = list(exported.values())
    while waiting:
        for node in waiting.pop().iter():
            for key in (
                {node.get("type-id", ""), node.get("naming-typedef-id", "")} & types.keys()
            ) - used.keys():
                used[key] = types[key]
                waiting.append(types[key])
    for unit in units:
        corpus.remove(unit)
    unit = ElementTree.SubElement(corpus, "abi-instr", {**units[0].attrib, "path": "public"})
    unit.extend(table[key] for table in (used, exported) for key in sorted(table))
    return corpus


def save(corpus: Element, path: Path) -> None:
    """One line for each symbol, type or declaration."""
    for node in corpus.iter():
        node.attrib = {k: v for k, v in node.items() if USUAL.get(node.tag, {}).get(k) != v}
        node.text = node.tail = None
    for function in corpus.iter("function-decl"):
        function.attrib = {k: v for k, v in function.items() if k not in OTHER_NAMES}
    for node in [*corpus, *corpus.iterfind("*/*")]:
        node.tail = "\n"
    path.write_text(ElementTree.tostring(corpus, encoding="unicode") + "\n")


def load(path: Path) -> Element:
    corpus = ElementTree.parse(path).getroot()
    for node in corpus.iter():
        node.attrib = USUAL.get(node.tag, {}) | node.attrib
    for function in corpus.iter("function-decl"):
        function.attrib |= dict.fromkeys(OTHER_NAMES, function.attrib["name"])
    return corpus


def structs(corpus: Element) -> list[Element]:
    return [struct for struct in corpus.iter("class-decl") if struct.find("data-member") is not None]


def offset(member: Element) -> int:
    return int(member.attrib["layout-offset-in-bits"])


def name(member: Element) -> str:
    return member[0].attrib["name"]


def is_held_by_value(corpus: Element, struct: Element) -> bool:
    """Then callers have room for its old size only."""
    names = {struct.attrib["id"]}
    aliases = [
        node for tag in ("typedef-decl", "qualified-type-def", "array-type-def") for node in corpus.iter(tag)
    ]
    while more := {node.attrib["id"] for node in aliases if node.get("type-id") in names} - names:
        names |= more
    return any(
        node.get("type-id") in names
        for tag in ("parameter", "return", "var-decl")
        for node in corpus.iter(tag)
    )


def drop_members(struct: Element, first: int, end: int) -> None:
    for member in struct.findall("data-member"):
        if first <= offset(member) < end:
            struct.remove(member)


def hide_growth(old: Element, new: Element) -> None:
    """Takes the allowed growth out of both. A suppression would hide those structs' other changes too."""
    rules = {struct.attrib["name"]: struct for struct in structs(old)}
    for title, before in rules.items():
        members = before.findall("data-member")
        size = int(before.attrib["size-in-bits"])
        ends = [*map(offset, members[1:]), size]
        reserved = [(offset(m), end) for m, end in zip(members, ends, strict=True) if name(m) == "reserved"]
        grows = name(members[0]) == "size" and not reserved and not is_held_by_value(old, before)
        for struct in [s for s in structs(old) + structs(new) if s.attrib["name"] == title]:
            own_size = int(struct.attrib["size-in-bits"])
            if grows and own_size > size:
                drop_members(struct, size, own_size)
                struct.set("size-in-bits", str(size))
            for first, end in reserved:
                drop_members(struct, first, end)


def write(corpus: Element, path: Path) -> None:
    """abidiff knows its input by single quotes."""
    ElementTree.indent(corpus, space="")
    path.write_text(ElementTree.tostring(corpus, encoding="unicode").replace('"', "'") + "\n")


def is_compatible(baseline: Path, new: Element, scratch: Path) -> bool:
    old = load(baseline)
    if old.find("abi-instr") is not None and new.find("abi-instr") is None:
        print("The library has no debug information.")
        return False
    hide_growth(old, new)
    write(old, scratch / "old.xml")
    write(new, scratch / "new.xml")
    sys.stdout.flush()
    command = ["abidiff", "--no-default-suppression", "--no-added-syms", "old.xml", "new.xml"]
    return subprocess.run(command, cwd=scratch, check=False).returncode == 0


def check(baseline: Path, libraries: dict[str, Element], constants: list[str], scratch: Path) -> bool:
    broken = [line for line in (baseline / CONSTANTS).read_text().splitlines() if line not in constants]
    for line in broken:
        print(f"This constant is gone, or has another value: {line}")
    for path in sorted(baseline.glob("*.xml")):
        print(f"Checking: {path.stem}")
        if path.stem not in libraries:
            print("The library is gone.")
        if path.stem not in libraries or not is_compatible(path, libraries[path.stem], scratch):
            broken.append(path.stem)
    print("The interface is broken." if broken else "The interface is compatible.")
    return not broken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "renew"])
    parser.add_argument("baseline", type=Path, help="its folder")
    parser.add_argument("libraries", type=Path, nargs="+")
    parser.add_argument(
        "--headers", type=Path, action="append", required=True, help="a folder of public ones"
    )
    arguments = parser.parse_args()
    handles = list_handles(arguments.headers)
    libraries = {path.name.partition(".")[0]: describe(path, handles) for path in arguments.libraries}
    with tempfile.TemporaryDirectory() as scratch:
        constants = list_constants(arguments.headers, Path(scratch))
        if arguments.action == "check":
            return 0 if check(arguments.baseline, libraries, constants, Path(scratch)) else 1
    arguments.baseline.mkdir(exist_ok=True)
    (arguments.baseline / CONSTANTS).write_text("".join(f"{line}\n" for line in constants))
    for title, corpus in libraries.items():
        save(corpus, arguments.baseline / f"{title}.xml")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"abi.py: {error}")
