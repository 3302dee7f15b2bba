! The calls in C's form: contexts, device memory, callbacks and sparse matrices.
module descriptors
    use, intrinsic :: iso_c_binding
    use harness
    implicit none
    private
    public :: run_all

    ! [4 7; 2 6] x = (18, 14) has the solution (1, 2).
    real(c_double), target :: matrix(4) = [4, 7, 2, 6]
    integer, target :: starts(3) = [1, 3, 5], columns(4) = [1, 2, 1, 2]
    real(c_double), parameter :: rhs(2) = [18, 14], solution(2) = [1, 2], rounding = 1d-13

contains

    subroutine run_all()
        call run('descriptors/context', context)
        call run('descriptors/device-memory', device_memory)
        call run('descriptors/ragged', ragged)
        call run('descriptors/several-contexts', several_contexts)
        call run('descriptors/callbacks', callbacks)
        call run('descriptors/sparse', sparse)
        call run('descriptors/direct', direct_solver)
    end subroutine

    subroutine context()
        character(32) :: device
        device = test_device()
        call expect(sheaf_version() == SHEAF_MODULE_VERSION, 'the version')
        call expect(index(sheaf_device_name(ctx), trim(device)) == 1, 'the device')
        call expect(len(sheaf_device_description(ctx)) > 0, 'its description')
        call ok(sheaf_set_threads(ctx, 2))
        call expect(sheaf_threads(ctx) == 2, 'the threads')
        call ok(sheaf_reserve(ctx, 100000))
        call expect(sheaf_workspace_size(ctx) >= 100000, 'the workspace')
    end subroutine

    subroutine device_memory()
        real(c_double), target :: a(2, 2, 2), b(2, 2)
        integer, target :: info(2)
        type(c_ptr) :: at(3)
        type(sheaf_batch) :: on_a, on_b
        integer :: k
        a(:, :, 1) = transpose(reshape(matrix, [2, 2]))
        a(:, :, 2) = 0
        b = spread(rhs, 2, 2)
        call ok(sheaf_malloc(ctx, at(1), c_sizeof(a)))
        call ok(sheaf_malloc(ctx, at(2), c_sizeof(b)))
        call ok(sheaf_malloc(ctx, at(3), 8))
        call ok(sheaf_copy_to_device(ctx, at(1), c_loc(a), c_sizeof(a)))
        call ok(sheaf_copy_to_device(ctx, at(2), c_loc(b), c_sizeof(b)))
        on_a = sheaf_batch_strided(SHEAF_F64, at(1), 2, 2, 2)
        on_b = sheaf_batch_strided(SHEAF_F64, at(2), 2, 1, 2)
        on_a%memory = SHEAF_DEVICE
        on_b%memory = SHEAF_DEVICE
        call ok(sheaf_solve(ctx, on_a, on_b, at(3)))
        call ok(sheaf_copy_to_host(ctx, c_loc(b), at(2), c_sizeof(b)))
        call ok(sheaf_copy_to_host(ctx, c_loc(info), at(3), c_sizeof(info)))
        call expect(all(abs(b(:, 1) - solution) < rounding) .and. all(info == [0, 1]), 'the solutions')
        if (sheaf_device_name(ctx) /= 'cpu') call refused(sheaf_solve(ctx, on_a, on_b, info), 'not in this GPU')
        do k = 1, 3
            call ok(sheaf_free(ctx, at(k)))
        end do
    end subroutine

    subroutine ragged()
        real(c_double), target :: small, det(2)
        type(c_ptr), target :: pointers(2)
        integer, target :: orders(2)
        integer :: info(2)
        type(sheaf_batch) :: a
        small = 3
        orders = [2, 1]
        pointers = [c_loc(matrix), c_loc(small)]
        a = sheaf_batch_ragged(SHEAF_F64, c_loc(pointers), c_loc(orders), c_loc(orders), 2, 2, 2)
        call ok(sheaf_det(ctx, a, c_loc(det), info))
        call expect(all(abs(det - [10, 3]) < rounding), 'the determinants')
        call ok(sheaf_det(ctx, sheaf_batch_view(a, 1, 1, 1, 1), c_loc(det), info))
        call expect(all(abs(det - [6, 1]) < rounding), 'those of a view')
    end subroutine

    subroutine several_contexts()
        real(c_double), target :: a(2, 2), values(2), vectors(2, 2)
        type(sheaf_context) :: second
        integer :: info
        a = reshape([2, 1, 1, 2], [2, 2])
        call ok(sheaf_create(second, test_device()))
        call ok(sheaf_eigh_contexts([ctx, second], 2, SHEAF_LOWER, sheaf_batch_of(a), 0, 2, sheaf_batch_of(values), &
                                    [sheaf_batch_of(vectors(:, 1)), sheaf_batch_of(vectors(:, 2))], info))
        call expect(all(abs(values - [1, 3]) < rounding), 'the values')
        call expect(all(abs([vectors] * sqrt(2d0) - [1, -1, 1, 1]) < rounding), 'the vectors')
        call sheaf_destroy(second)
    end subroutine

    ! y = 2 x, for two entries in device memory.
    integer(c_int) function twice(user, own, x, y) bind(C, name='')
        type(c_ptr), value :: user, own, x, y
        integer, pointer :: calls
        type(sheaf_batch) :: from, to
        call c_f_pointer(user, calls)
        calls = calls + 1
        from = sheaf_batch(type=SHEAF_F64, memory=SHEAF_DEVICE, count=1, rows=2, cols=1, values=x)
        to = from
        to%values = y
        twice = sheaf_copy(sheaf_context(own), SHEAF_WHOLE, SHEAF_NO_TRANS, from, to)
        from = sheaf_batch_view(from, 0, 0, 1, 1)
        if (twice == SHEAF_OK) twice = sheaf_trmm(sheaf_context(own), SHEAF_RIGHT, SHEAF_UPPER, SHEAF_NO_TRANS, &
                                                  SHEAF_UNIT, sheaf_real(2d0), from, to)
    end function

    subroutine callbacks()
        procedure(sheaf_operator_apply), pointer :: apply
        type(sheaf_operator) :: a
        integer, target :: calls
        real(c_double) :: x(2)
        apply => twice
        calls = 0
        a%apply = c_funloc(apply)
        a%user = c_loc(calls)
        call ok(sheaf_krylov_solve(ctx, a, b=rhs, x=x))
        call expect(all(abs(x - rhs / 2) < 1d-8 * norm2(rhs)) .and. calls > 0, 'the solution')
    end subroutine

    type(sheaf_sparse) function on_host() result(a)
        a = sheaf_sparse_csr(SHEAF_F64, 2, 2, 4, c_loc(starts), c_loc(columns), c_loc(matrix))
        a%base = 1
    end function

    subroutine sparse()
        type(sheaf_sparse) :: a, square, dense, back
        real(c_double), pointer :: values(:)
        call ok(sheaf_sparse_transfer(ctx, on_host(), SHEAF_DEVICE, a))
        call ok(sheaf_sparse_product(ctx, sheaf_sparse_plan(), a, a, square))
        call ok(sheaf_sparse_convert(ctx, square, sheaf_conversion(format=SHEAF_DENSE), dense))
        call ok(sheaf_sparse_transfer(ctx, dense, SHEAF_HOST, back))
        call expect(back%entries == 4, 'the size of the square')
        if (back%entries /= 4) return
        call c_f_pointer(back%values, values, [4])
        call expect(all(abs(values - [30, 20, 70, 50]) <= 0), 'the square')
        call ok(sheaf_sparse_free(ctx, back))
        call ok(sheaf_sparse_free(ctx, dense))
        call ok(sheaf_sparse_free(ctx, square))
        call ok(sheaf_sparse_free(ctx, a))
    end subroutine

    subroutine direct_solver()
        type(sheaf_direct) :: direct
        type(sheaf_direct_outcome) :: outcomes(1)
        integer(c_int64_t) :: held, workspace
        real(c_double) :: x(2)
        call ok(sheaf_sparse_solve(ctx, on_host(), 1, b=rhs, x=x, outcomes=outcomes))
        call expect(all(abs(x - solution) < rounding) .and. outcomes(1)%rank == 2, 'in one call')
        call ok(sheaf_direct_analyse(ctx, [on_host()], 1, sheaf_direct_options(ordering=SHEAF_ORDERING_AMD), direct))
        call ok(sheaf_direct_memory(ctx, direct, held, workspace))
        call ok(sheaf_direct_factor(ctx, direct, [on_host()]))
        call ok(sheaf_direct_solve(ctx, direct, SHEAF_TRANS, [8d0, 19d0], x, outcomes))
        call expect(all(abs(x - solution) < rounding) .and. held > 0, 'in steps')
        call refused(sheaf_direct_solve(ctx, direct, SHEAF_TRANS, rhs, x, outcomes(:0)), 'outcomes has 0 entries')
        call sheaf_direct_destroy(direct)
    end subroutine

end module
