"""Lists and Ragged."""

import numpy as np
import pytest
import sheaf
from samples import FUNCTIONS, SOLVES, assert_close, draw, general, peak_bytes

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


MEMBERS = {
    "columns": lambda x, i: x.T,
    "padded-rows": lambda x, i: x[1:, :-1],
    "padded-columns": lambda x, i: x[1:, :-1].T,
    "mixed-orders": lambda x, i: x.T if i % 2 else x,
    "no-order": lambda x, i: x[::2, ::2],
    "conjugated-later": lambda x, i: x.conj() if i else x,
    "negated-later": lambda x, i: x[:, :1].conj().imag if i else x[:, :1].real,
    "mixed-types": lambda x, i: x if i else x.real,
}


@pytest.mark.parametrize("view", MEMBERS)
def test_members_of_any_strides(library, view):
    rng = np.random.default_rng(9)
    originals = [draw(rng, shape, complex) for shape in [(4, 3), (1, 1), (2, 6), (5, 2)]]
    expected = [MEMBERS[view](x, i) for i, x in enumerate(originals)]
    given = [MEMBERS[view](library.put(x), i) for i, x in enumerate(originals)]
    vectors = [draw(rng, (x.shape[1], 2), x.dtype) for x in expected]
    products = sheaf.matmul(given, [library.put(x)[:, 0] for x in vectors])
    for packed, product, x, v in zip(sheaf.Ragged(given), products, expected, vectors, strict=True):
        assert np.array_equal(library.get(packed), x)
        assert_close(library.get(product), x @ v[:, 0])


@pytest.mark.parametrize("view", ["columns", "padded-rows", "padded-columns"])
def test_lists_are_read_in_place(view):
    a = [MEMBERS[view](general(np.random.default_rng(n), (), n), n) for n in range(40, 90)]
    assert peak_bytes(sheaf.det, a) < sum(x.nbytes for x in a) / 8


def test_a_list_is_never_overwritten_nor_a_ragged_that_it_overlaps():
    b = sheaf.Ragged([np.eye(1) * 2, np.eye(2) * 4])
    for right in b, list(b):
        x = sheaf.solve([np.eye(1) * 2, b[1]], right, overwrite_b=True)
        assert [y.tolist() for y in x] == [[[1]], [[1, 0], [0, 1]]]
        assert b.values.tolist() == [2, 4, 0, 0, 4]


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
    assert sheaf.solve([], []) == sheaf.matvec([], []) == sheaf.qr([]).Q == sheaf.lstsq([], [])[0] == []


@pytest.mark.parametrize(
    ("sizes", "words"),
    [([2, 2], "need .8,."), ([-1, 2], "between 0 and"), ([1.0, 2.0], "integers"), ([2**31 - 1] * 9, "need")],
)
def test_sizes_must_fit(sizes, words):
    with pytest.raises(ValueError, match=words):
        sheaf.Ragged.from_flat(np.zeros(5), sizes)


def test_resized_values_are_refused():
    a = sheaf.Ragged([np.eye(2), np.eye(3)])
    a.values.dtype = np.float32
    with pytest.raises(ValueError, match="the values of a have been resized"):
        sheaf.inv(a)
