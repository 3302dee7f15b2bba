"""Sparse matrices, on the arrays of SciPy, CuPy and PyTorch."""

from ._direct import Factors, factor, solve
from ._matrix import Matrix

__all__ = ["Factors", "Matrix", "factor", "solve"]
