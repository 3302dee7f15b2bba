! One kind's samples and oracles, and its table of tests.
    use, intrinsic :: iso_c_binding
    use harness
    implicit none
    private
    public :: run_all

    integer, parameter :: wp = PRECISION, n = 4, members = 3
    NUMBER, parameter :: unit = UNIT, one = 1, zero = 0, alpha = 2 - unit, beta = 3 + unit

contains

    subroutine run_all()
        call run('products/' // LETTER, products, ELEMENT)
        call run('triangles/' // LETTER, triangles, ELEMENT)
        call run('elements/' // LETTER, elements, ELEMENT)
        call run('lu/' // LETTER, lu, ELEMENT)
        call run('cholesky/' // LETTER, cholesky, ELEMENT)
        call run('determinants/' // LETTER, determinants, ELEMENT)
        call run('ranks/' // LETTER, array_ranks, ELEMENT)
        call run('sections/' // LETTER, sections, ELEMENT)
        call run('batch-of/' // LETTER, batch_of, ELEMENT)
        call run('qr/' // LETTER, qr, ELEMENT)
        call run('reflectors/' // LETTER, reflectors, ELEMENT)
        call run('lstsq/' // LETTER, lstsq, ELEMENT)
        call run('eigh/' // LETTER, eigh, ELEMENT)
        call run('tridiagonal/' // LETTER, tridiagonal, ELEMENT)
        call run('svd/' // LETTER, svd, ELEMENT)
        call run('hmatrix/' // LETTER, hmatrix, ELEMENT)
        call run('hmatrix-two-sets/' // LETTER, hmatrix_two_sets, ELEMENT)
    end subroutine

    ! Matrices of small integers, all different, and well conditioned by their diagonals.
    function sample(rows, cols) result(a)
        integer, intent(in) :: rows, cols
        NUMBER :: a(rows, cols, members)
        integer :: i, j, k
        do concurrent(i=1:rows, j=1:cols, k=1:members)
            a(i, j, k) = mod(3 * i + j * j + k, 5) - 2 + unit * (mod(i + 2 * j + k, 3) - 1) + merge(9, 0, i == j)
        end do
    end function

    function identity(order) result(a)
        integer, intent(in) :: order
        NUMBER :: a(order, order, members)
        integer :: i
        a = 0
        do i = 1, order
            a(i, i, :) = 1
        end do
    end function

    function times(a, b) result(c)
        NUMBER, intent(in) :: a(:, :, :), b(:, :, :)
        NUMBER :: c(size(a, 1), size(b, 2), size(a, 3))
        integer :: k
        do k = 1, size(a, 3)
            c(:, :, k) = matmul(a(:, :, k), b(:, :, k))
        end do
    end function

    function transposed(a) result(b)
        NUMBER, intent(in) :: a(:, :, :)
        NUMBER :: b(size(a, 2), size(a, 1), size(a, 3))
        b = reshape(a, shape(b), order=[2, 1, 3])
    end function

    function adjoint(a) result(b)
        NUMBER, intent(in) :: a(:, :, :)
        NUMBER :: b(size(a, 2), size(a, 1), size(a, 3))
        b = transposed(2 * real(a, wp) - a)
    end function

    function upper(a) result(b)
        NUMBER, intent(in) :: a(:, :, :)
        NUMBER :: b(size(a, 1), size(a, 2), size(a, 3))
        integer :: j
        b = a
        do j = 1, size(a, 2)
            b(j + 1:, j, :) = 0
        end do
    end function

    ! a(:, j, k) * factors(j, k)
    function scaled(a, factors) result(b)
        NUMBER, intent(in) :: a(:, :, :)
        real(wp), intent(in) :: factors(:, :)
        NUMBER :: b(size(a, 1), size(a, 2), size(a, 3))
        b = a * spread(factors, 1, size(a, 1))
    end function

    ! LAPACK's test ratio is under 30.
    subroutine near(found, wanted, what)
        NUMBER, intent(in) :: found(:), wanted(:)
        character(*), intent(in) :: what
        call expect(size(found) == size(wanted), what // ': the size')
        call expect(all(abs(found - wanted) <= 30 * epsilon(1.0_wp) * maxval(abs(wanted))), what)
    end subroutine

#include "dense.inc"
#include "shapes.inc"
#include "qr.inc"
#include "spectral.inc"
#include "hmatrix.inc"
