! Solves two systems in one call, on the GPU if there is one and else on the CPU.
program solve
    use, intrinsic :: iso_fortran_env, only: real64
    use sheaf
    implicit none
    type(sheaf_context) :: ctx
    real(real64) :: a(2, 2, 2), x(2, 2)
    integer :: info(2), i

    a(:, :, 1) = reshape([4, 2, 7, 6], [2, 2])
    a(:, :, 2) = reshape([0, 1, 1, 0], [2, 2])
    x(:, 1) = [18, 14] ! the right-hand sides, which become the solutions
    x(:, 2) = [3, 5]

    if (sheaf_create(ctx, 'auto') /= SHEAF_OK) error stop sheaf_last_error(ctx)
    if (sheaf_solve(ctx, a, x, info) /= SHEAF_OK) error stop sheaf_last_error(ctx)
    do i = 1, 2 ! info is 0, unless the system is singular or not finite
        print '(a, i0, a, 2f4.1, a, i0)', 'system ', i, ': x =', x(:, i), ', info = ', info(i)
    end do
    call sheaf_destroy(ctx)
end program
