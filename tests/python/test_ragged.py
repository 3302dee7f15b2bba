"""Lists and Ragged."""

import numpy as np
import pytest
import sheaf
from samples import FUNCTIONS, SOLVES, assert_close, draw

SIZES = [3, 0, 1, 9, 3]


@pytest.mark.parametrize("container", [list, sheaf.Ragged])
@pytest.mark.parametrize("columns", [(), (2,)])
@pytest.mark.parametrize("name", SOLVES)
def test_two_operands(library, name, columns, container):
    make, ours, theirs = SOLVES[name]
    rng = np.random.default_rng(6)
    a, b = [make(rng, (), n, complex) for n in SIZES], [draw(rng, (n, *columns)) for n in SIZES]
    x = ours(*(container([library.put(y) for y in members]) for members in (a, b)))
    assert type(x) is container
    for actual, matrix, right in zip(x, a, b, strict=True):
        assert_close(library.get(actual), theirs(matrix, right) if len(matrix) else right)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_one_operand(library, name):
    make, ours, theirs = FUNCTIONS[name]
    a = [make(np.random.default_rng(7), (), n) for n in SIZES]
    for actual, matrix in zip(ours([library.put(x) for x in a]), a, strict=True):
        assert_close(library.get(actual), np.asarray(theirs(matrix)))


def test_flat_arrays_and_indexing():
    flat = np.arange(11.0)
    ragged = sheaf.Ragged.from_flat(flat, [(1, 1), (2, 3), (0, 5), (4, 1)])
    assert np.shares_memory(ragged[1], flat)
    assert ragged[1].tolist() == [[1, 2, 3], [4, 5, 6]]
    assert ragged[-1].tolist() == [[7], [8], [9], [10]]
    assert ragged[1:3].sizes.tolist() == [[2, 3], [0, 5]]
    assert [x.shape for x in ragged[::-2]] == [(4, 1), (2, 3)]
    assert len(ragged[3:1]) == 0
    with pytest.raises(IndexError):
        ragged[4]


def test_a_strided_flat_array():
    ragged = sheaf.Ragged.from_flat(np.array([2.0, 0, 4, 0])[::2], [1, 1])
    assert sheaf.inv(ragged).values.tolist() == [0.5, 0.25]


def test_the_flat_array_cannot_be_replaced():
    with pytest.raises(AttributeError):
        sheaf.Ragged([np.eye(2)]).values = np.zeros(1)


def test_no_members():
    assert sheaf.solve([], []) == []


@pytest.mark.parametrize(
    ("sizes", "words"),
    [([2, 2], "need .8,."), ([-1, 2], "between 0 and"), ([1.0, 2.0], "integers"), ([2**31 - 1] * 9, "need")],
)
def test_sizes_must_fit(sizes, words):
    with pytest.raises(ValueError, match=words):
        sheaf.Ragged.from_flat(np.zeros(5), sizes)
