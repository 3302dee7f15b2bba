"""The shape of Fortran source text."""

from __future__ import annotations

import textwrap


def indented(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(opening: str, body: list[str], closing: str) -> list[str]:
    return [opening, *indented(body), f"end {closing}"]


def procedure(
    name: str, dummies: list[str], result: str | None, body: list[str], tail: str = ""
) -> list[str]:
    """A subroutine, or a function whose value has the type `result` and is named `returned`."""
    head = f"{name}({', '.join(dummies)})"
    if result is None:
        return block(f"subroutine {head}{tail}", body, "subroutine")
    return block(f"function {head} result(returned){tail}", body, "function")


def module(name: str, uses: list[str], declarations: list[str], procedures: list[str]) -> str:
    head = ["use, intrinsic :: iso_c_binding", *(f"use {used}" for used in uses), "implicit none", "private"]
    lines = [f"module {name}", *indented(head + declarations)]
    if procedures:
        lines += ["contains", *indented(procedures)]
    lines = ["! Generated from the C headers.", *lines, "end module"]
    pieces = (textwrap.wrap(line, 120, subsequent_indent=" " * 16, break_long_words=False) for line in lines)
    return "".join(" &\n".join(piece) + "\n" for piece in pieces)
