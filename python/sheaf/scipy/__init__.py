"""SciPy's signatures and conventions, on Sheaf. It needs SciPy."""

from . import linalg

__all__ = ["linalg"]
