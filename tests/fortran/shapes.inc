! Arrays of each rank, and sections.
    subroutine array_ranks()
        NUMBER :: a(n, n, members), x(n, members, members), b(n, members), v(n)
        integer :: info(members), single, k
        a = sample(n, n)
        x = sample(n, members)
        b = reshape(times(a, x(:, :1, :)), shape(b))
        call ok(sheaf_solve(ctx, a, b, info))
        call near([b], [x(:, 1, :)], 'a vector for each matrix')
        b = matmul(a(:, :, 2), x(:, :, 1))
        single = -7
        call ok(sheaf_solve(ctx, a(:, :, 2), b, single))
        call near([b], [x(:, :, 1)], 'one matrix and several columns')
        call expect(single == 0, 'a scalar info')
        v = matmul(a(:, :, 3), x(:, 1, 1))
        info = [(k, k=1, members)]
        call ok(sheaf_solve(ctx, a(:, :, 3), v, info))
        call near(v, x(:, 1, 1), 'one matrix and a vector')
        call expect(all(info == [0, 2, 3]), 'a longer info')
        call ok(sheaf_solve(ctx, a(:, :, :0), b(:, :0), info(:0)))
        call ok(sheaf_solve(ctx, a(:0, :0, :), b(:0, :), info))
        call expect(all(info == 0), 'matrices of order 0')
    end subroutine

    subroutine sections()
        NUMBER :: a(2 * n, n + 1, members), b(3, n, members), wanted(3, n, members), q(n + 1, n, members)
        real(wp) :: values(n, members)
        integer :: info(2 * members)
        a = -5
        a(1::2, 2:, members:1:-1) = sample(n, n)
        b = -5
        b(2, :, :) = reshape(times(sample(n, n), sample(n, 1)), [n, members])
        wanted = -5
        wanted(2, :, :) = reshape(sample(n, 1), [n, members])
        info = -5
        call ok(sheaf_solve(ctx, a(1::2, 2:, members:1:-1), b(2, :, :), info(2::2)))
        call near([b], [wanted], 'the solution and what surrounds it')
        call expect(all(info(1::2) == -5) .and. all(info(2::2) == 0), 'info')

        q = -5
        q(:n, :, :) = sample(n, n)
        call ok(sheaf_inverse(ctx, q(:n, :, :), q(:n, :, :), info))
        call near([times(sample(n, n), q(:n, :, :))], [identity(n)], 'a section as input and output')
        call ok(sheaf_eigh(ctx, SHEAF_LOWER, identity(n), values, q(2:, :, :), info))
        call near([times(q(2:, :, :), adjoint(q(2:, :, :)))], [identity(n)], 'a section as an optional output')
    end subroutine

    subroutine batch_of()
        NUMBER, target :: a(0:n, n + 1, members), b(2, n, members), v(2 * n)
        NUMBER, pointer :: nothing(:, :, :)
        integer, target :: pivots(n, members)
        integer :: info(members)
        type(sheaf_batch) :: f, p, x
        a = 0
        a(1:, :n, members:1:-1) = sample(n, n)
        b = 0
        b(2, :, :) = reshape(times(sample(n, n), sample(n, 1)), [n, members])
        v(2::2) = b(2, :, 1)
        call ok(sheaf_solve(ctx, sheaf_batch_of(a(1:, :n, members)), sheaf_batch_of(v(2::2)), info))
        call near(v(2::2), reshape(sample(n, 1), [n]), 'one matrix')

        f = sheaf_batch_of(a(1:, :n, members:1:-1))
        p = sheaf_batch_of(pivots, vectors=.true.)
        x = sheaf_batch_of(b(2, :, :), vectors=.true.)
        call expect(f%type == ELEMENT .and. f%ld == n + 1 .and. p%type == SHEAF_I32, 'the descriptors')
        call ok(sheaf_getrf(ctx, f, p, info))
        call ok(sheaf_getrs(ctx, SHEAF_NO_TRANS, f, p, x))
        call near([b(2, :, :)], [sample(n, 1)], 'sections where they lie')
        call expect(all(abs(a(0, :, :)) <= 0) .and. all(abs(b(1, :, :)) <= 0), 'what surrounds them')

        f = sheaf_batch_of(a)
        call expect(c_associated(f%values, c_loc(a)) .and. f%rows == n + 1, 'a lower bound of 0')
        call refused(sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(0d0), sheaf_real(1d0), sheaf_batch_of(a(::2, :, :))), &
                     'no data')
        nothing => null()
        call refused(sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(0d0), sheaf_real(1d0), sheaf_batch_of(nothing)), 'a.type')
    end subroutine
