"""Reads the declarations of Sheaf's public headers. What it does not understand is an error."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Variable:
    """A parameter, a field or a result."""

    name: str
    base: str
    stars: int = 0
    const: bool = False
    length: int = 0  # of an array


@dataclass(frozen=True)
class Function:
    name: str
    result: Variable
    parameters: list[Variable]
    header: str


@dataclass
class Interface:
    constants: dict[str, int] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    enums: set[str] = field(default_factory=set)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: list[Function] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


CALLBACK = "callback"  # the base of a pointer to a function


def parse_variable(text: str) -> Variable:
    match = re.fullmatch(r"(const )?(\w+)\b ?((?:\* ?(?:const\b ?)?)*)(\w+)(?:\[(\d+)\])?", text.strip())
    if not match:
        raise ValueError(f"cannot read the declaration '{text}'")
    const, base, stars, name, length = match.groups()
    return Variable(name, base, stars.count("*"), bool(const) or "const" in stars, int(length or 0))


def parse_function(head: str, parameters: str, header: str) -> Function:
    result = parse_variable(head)
    listed = [] if parameters == "void" else [parse_variable(text) for text in parameters.split(",")]
    return Function(result.name, result, listed, header)


def add_enum(interface: Interface, body: str) -> None:
    value = -1
    for item in filter(str.strip, body.split(",")):
        name, _, given = item.partition("=")
        value = int(given, 0) if given else value + 1
        interface.constants[name.strip()] = value


def add_struct(interface: Interface, name: str, body: str, header: str) -> None:
    fields = interface.structs[name] = []
    for line in filter(str.strip, body.split(";")):
        if match := re.fullmatch(r"(.+)\(\*(\w+)\)\((.+)\) ?", line):
            fields.append(Variable(match[2], CALLBACK))
            interface.callbacks.append(parse_function(f"{match[1]}{name}_{match[2]}", match[3], header))
        else:
            first, *others = line.split(",")
            fields.append(parse_variable(first))
            fields.extend([parse_variable(fields[-1].base + other) for other in others])


def add_declaration(interface: Interface, text: str, header: str) -> None:
    if match := re.fullmatch(r"(?:typedef )?enum (?:\w+ )?\{(.+)\} ?(\w*)", text):
        add_enum(interface, match[1])
        interface.enums.add(match[2])
    elif match := re.fullmatch(r"typedef struct \w+ \{(.+)\} (\w+)", text):
        add_struct(interface, match[2], match[1], header)
    elif match := re.fullmatch(r"typedef struct \w+ (\w+)", text):
        interface.handles.append(match[1])
    elif match := re.fullmatch(r"SHEAF_API ([^(]+)\((.+)\)", text):
        interface.functions.append(parse_function(match[1], match[2], header))
    elif not text.startswith("SHEAF_API extern "):  # a variable, which serves dlsym
        raise ValueError(f"cannot read the declaration '{text}'")


def add_header(interface: Interface, path: Path, seen: set[Path]) -> None:
    """Adds what the header includes first, so that each type comes after those that it uses."""
    if path in seen:
        return
    seen.add(path)
    text = re.sub(r"/\*.*?\*/", " ", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name in re.findall(r"#include <sheaf/(.+)>", text):
        add_header(interface, path.with_name(name), seen)
    interface.texts.update(re.findall(r'#define (\w+) "(.*)"', text))
    text = re.sub(r"#ifdef __cplusplus.*?#endif|^static inline.*?^\}", "", text, flags=re.DOTALL | re.M)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
    try:
        for declaration in re.findall(r"((?:[^;{]|\{[^}]*\})+);", text):
            add_declaration(interface, declaration.strip(), path.name)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def read_headers(folder: Path) -> Interface:
    interface = Interface()
    seen: set[Path] = set()
    for path in sorted(folder.glob("*.h")):
        add_header(interface, path, seen)
    return interface
