"""Checks of the arguments that are not arrays."""

from collections.abc import Sequence

from ._native import dense

NO_TRANS, TRANS, CONJ_TRANS = dense.NO_TRANS, dense.TRANS, dense.CONJ_TRANS
UPPER, LOWER = dense.UPPER, dense.LOWER


def positive(name: str, value: float | None) -> float:
    """The library takes 0 for its default."""
    if value is not None and not value > 0:
        raise ValueError(f"{name} is {value}, but must be positive")
    return 0 if value is None else value


def choice(name: str, value: str | None, choices: Sequence[str | None]) -> int:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices.index(value)


def places(out: object, count: int) -> tuple[object, ...]:
    """`out`, for a function with so many results."""
    if out is None:
        return (None,) * count
    if not isinstance(out, tuple) or len(out) != count:
        raise TypeError(f"out must be a tuple of {count}")
    return out


def is_positive_definite(assume_a: str) -> bool:
    if assume_a in ("pos", "positive definite"):
        return True
    if assume_a not in ("gen", "general"):
        raise ValueError(f'assume_a is {assume_a!r}, but must be "gen" or "pos"')
    return False
