! An H-matrix in the order of HACApK's calls. It discretizes the integral equation
! u(x) + integral of exp(-|x - y|) u(y) dy = 3 - exp(-x) - exp(x - 1) on 0..1, whose solution is 1.
module equation
    use, intrinsic :: iso_fortran_env, only: real64
    implicit none

    type :: grid
        real(real64), allocatable :: x(:, :) ! a column of coordinates for each point
    end type

contains

    real(real64) function entry(i, j, data)
        integer, intent(in) :: i, j
        class(*), intent(in) :: data
        entry = merge(1, 0, i == j)
        select type (data)
        type is (grid)
            entry = entry + exp(-abs(data%x(1, i) - data%x(1, j))) / size(data%x, 2)
        end select
    end function

end module

program hmatrix
    use equation
    use sheaf
    implicit none
    integer, parameter :: n = 4000
    type(grid), save :: points
    type(sheaf_context) :: ctx
    type(sheaf_hmatrix) :: h
    real(real64) :: f(n), u(n)
    integer :: i

    points%x = reshape([((i - 0.5_real64) / n, i=1, n)], [1, n])
    f = 3 - exp(-points%x(1, :)) - exp(points%x(1, :) - 1)
    u = f ! a guess

    ! init
    call check(sheaf_create(ctx))
    ! generate
    call check(sheaf_hmatrix_build(ctx, points%x, entry, points, h, sheaf_hmatrix_options(tolerance=1d-8)))
    ! solve
    call check(sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, f, u, sheaf_krylov_options(has_guess=1, tolerance=1d-8)))
    print '(2(a, f7.5))', 'u(0) = ', u(1), ', u(0.5) = ', u(n / 2)
    ! free
    call sheaf_hmatrix_destroy(h)
    ! finalize
    call sheaf_destroy(ctx)

contains

    subroutine check(status)
        integer, intent(in) :: status
        if (status /= SHEAF_OK) error stop sheaf_last_error(ctx)
    end subroutine

end program
