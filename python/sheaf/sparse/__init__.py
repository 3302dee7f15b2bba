"""Sparse matrices, on the arrays of SciPy, CuPy and PyTorch."""

from ._matrix import Matrix

__all__ = ["Matrix"]
