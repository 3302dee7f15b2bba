! Misuse gets a message, and changes nothing.
module misuse
    use, intrinsic :: iso_c_binding
    use harness
    implicit none
    private
    public :: run_all

    real(c_double), parameter :: pair(2, 2, 3) = spread(reshape([4d0, 2d0, 7d0, 6d0], [2, 2]), 3, 3)

contains

    subroutine run_all()
        call run('misuse/short-arrays', short_arrays)
        call run('misuse/shapes', shapes)
        call run('misuse/overlaps', overlaps)
        call run('misuse/descriptors', descriptors)
        call run('misuse/handles', handles)
    end subroutine

    subroutine short_arrays()
        real(c_double) :: a(2, 2, 3), b(2, 3), list(3), other(3)
        integer :: info(3), counts(3), pivots(2, 3), single
        a = pair
        b = 1
        list = 1
        info = 7
        counts = 7
        call refused(sheaf_solve(ctx, a, b, info(:2)), 'sheaf_solve: info has 2 entries, but needs 3')
        call refused(sheaf_solve(ctx, a, b, single), 'info has 1 entries')
        call refused(sheaf_solve(ctx, a, b, info(:0)), 'info has 0 entries')
        call refused(sheaf_getrf(ctx, a, pivots(:1, :), info), 'pivots')
        call refused(sheaf_getrf(ctx, a, pivots(:, :2), info), 'pivots.count is 2')
        call refused(sheaf_getrf_nopivot(ctx, a, 0d0, counts(:2), info), 'replaced has 2 entries')
        call refused(sheaf_getrf_nopivot(ctx, a, 0d0, counts(:0), info), 'replaced has 0 entries')
        call refused(sheaf_det(ctx, a, list(:2), info), 'det has 2 entries')
        call refused(sheaf_logdet(ctx, a, other, list(:2), info), 'log_abs has 2 entries')
        call refused(sheaf_norm(ctx, SHEAF_NORM_MAX, a, list(:2)), 'norms has 2 entries')
        call refused(sheaf_svd_truncated(ctx, a, 0d0, 0d0, b, ranks=counts(:2), info=info), 'ranks has 2 entries')
        call refused(sheaf_eigh(ctx, SHEAF_LOWER, a, b(:1, :), info=info), 'values')
        call expect(all(abs(a - pair) <= 0) .and. all(abs(b - 1) <= 0) .and. all(abs(list - 1) <= 0) .and. &
                    all(info == 7) .and. all(counts == 7), 'nothing is changed')
    end subroutine

    subroutine shapes()
        real(c_double) :: a(2, 2, 3), b(3, 3), deep(2, 2, 3, 1), single
        integer :: info(3)
        a = pair
        b = 1
        deep = 1
        single = 1
        call refused(sheaf_solve(ctx, a, b, info), 'has 3 rows')
        call refused(sheaf_solve(ctx, a, b(:2, :2), info), 'b.count is 2')
        call refused(sheaf_solve(ctx, deep, b, info), 'a has rank 4')
        call refused(sheaf_solve(ctx, a, single, info), 'b has rank 0')
        call refused(sheaf_potrf(ctx, SHEAF_LEFT, a, info), 'triangle is 141')
        call assumed_size(a, info)
    end subroutine

    subroutine assumed_size(a, info)
        real(c_double), intent(inout) :: a(2, 2, *)
        integer, intent(inout) :: info(*)
        call refused(sheaf_potrf(ctx, SHEAF_LOWER, a, info(:3)), 'a has an assumed size')
        call refused(sheaf_potrf(ctx, SHEAF_LOWER, a(:, :, :3), info), 'info has an assumed size')
    end subroutine

    ! By pointers, since the compiler warns of an argument that is given twice.
    subroutine overlaps()
        real(c_double), target :: a(2, 2, 3)
        real(c_double), pointer, contiguous :: same(:, :, :)
        integer :: info(3)
        a = pair
        same => a
        call refused(sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, 1d0, a, pair, 0d0, same), 'overlaps a')
        call refused(sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_TRANS, a, same), 'overlaps a')
        call refused(sheaf_inverse(ctx, a(:, :, :2), same(:, :, 2:), info), 'not in place')
        call expect(all(abs(a - pair) <= 0), 'nothing is changed')
        call expect(sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, sheaf_batch_of(a(1:1, :, :)), &
                               sheaf_batch_of(a(2:2, :, :))) == SHEAF_OK, 'rows that interleave')
        call expect(all(abs(a(2, :, :) - pair(1, :, :)) <= 0), 'the row is copied')
    end subroutine

    subroutine descriptors()
        real(c_double), target :: a(2, 2, 3), values(2)
        type(sheaf_direct) :: direct
        type(sheaf_sparse) :: systems(2)
        integer :: info(3)
        a = pair
        call refused(sheaf_potrf(ctx, SHEAF_LOWER, sheaf_batch_of(a), info(:2)), 'info has 2 entries')
        call refused(sheaf_potrf(ctx, SHEAF_LOWER, sheaf_batch_of(a), c_null_ptr), 'info has no data')
        call refused(sheaf_potrf(ctx, SHEAF_LOWER, info=info), 'a is NULL')
        call refused(sheaf_direct_analyse(ctx, systems, 3, direct=direct), 'systems has 2 entries, but needs 3')
        call refused(sheaf_eigh_contexts([ctx], 2, SHEAF_LOWER, sheaf_batch_of(a(:, :, 1)), 0, 2, &
                                         sheaf_batch_of(values), info=info), 'contexts has 1 entries')
        call expect(all(abs(a - pair) <= 0), 'nothing is changed')
    end subroutine

    subroutine handles()
        type(sheaf_context) :: other
        type(sheaf_hmatrix) :: h
        real(c_double) :: a(2, 2, 3), x(2), y(2)
        integer :: info(3)
        a = pair
        x = 1
        call expect(sheaf_potrf(other, SHEAF_LOWER, a, info) == SHEAF_BAD_ARGUMENT, 'no context')
        call expect(sheaf_potrf(other, SHEAF_LOWER, a, info(:1)) == SHEAF_BAD_ARGUMENT, 'no context, and a complaint')
        call expect(index(sheaf_last_error(other), 'no context') > 0, 'the message without a context')
        call expect(sheaf_create(other, 'abacus  ') == SHEAF_BAD_ARGUMENT, 'an unknown device')
        call expect(index(sheaf_last_error(other), '"abacus"') > 0, 'its message')
        call sheaf_destroy(other)
        call sheaf_destroy(other)
        call refused(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, 1d0, h, x, 0d0, y), 'NULL')
    end subroutine

end module
