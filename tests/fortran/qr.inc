! qr.h.
    subroutine qr()
        NUMBER :: a(n, 3, members), f(n, 3, members), q(n, 3, members), r(3, 3, members), t(3, 3, members)
        NUMBER :: tau(3, members)
        integer :: permutation(3, members), ranks(members), info(members), k
        a = sample(n, 3)
        f = a
        call ok(sheaf_geqrf(ctx, f, tau))
        call ok(sheaf_orgqr(ctx, f, tau, q=q))
        call near([times(q, upper(f(:3, :, :)))], [a], 'geqrf and orgqr')
        f = a
        call ok(sheaf_geqrt(ctx, f, tau, r, t))
        call near([times(q, r)], [a], 'geqrt')
        q = a
        call ok(sheaf_ormqr(ctx, SHEAF_LEFT, SHEAF_CONJ_TRANS, f, tau, t, q))
        call near([q], [upper(f)], 'ormqr')

        a(:, 2, :) = a(:, 2, :) * 4
        a(:, 1, :) = 0
        f = a
        call ok(sheaf_geqp3(ctx, f, permutation, tau, 1e-3_wp, ranks, info))
        call expect(all(ranks == 2) .and. all([(all(permutation(:, k) == [2, 3, 1]), k=1, members)]), 'geqp3')
    end subroutine

    subroutine reflectors()
        NUMBER :: f(n, 3, members), c(n, 3, members), t(3, 3, members), tau(3, members)
        f = sample(n, 3)
        c = f
        call ok(sheaf_geqrt(ctx, f, tau))
        call ok(sheaf_larft(ctx, SHEAF_FORWARD, SHEAF_BY_COLUMNS, f, tau, t))
        call ok(sheaf_larfb(ctx, SHEAF_LEFT, SHEAF_CONJ_TRANS, SHEAF_FORWARD, SHEAF_BY_COLUMNS, f, t, c))
        call near([c], [upper(f)], 'larft and larfb')
    end subroutine

    ! The last row of A is zero, so the last entry of b is the residual.
    subroutine lstsq()
        NUMBER :: a(n, 2, members), b(n, members), x(2, members)
        real(wp) :: residuals(1, members)
        integer :: ranks(members), info(members)
        a = sample(n, 2)
        a(n, :, :) = 0
        b = reshape(times(a, sample(2, 1)), shape(b))
        b(n, :) = [30, 40, 50]
        call ok(sheaf_lstsq(ctx, a, b, x, -1.0_wp, ranks=ranks, info=info))
        call near([x], [sample(2, 1)], 'the solution')
        call ok(sheaf_lstsq(ctx, a, b, x, -1.0_wp, residuals, ranks, info))
        call near(one * [residuals], b(n, :), 'the residuals')
        call expect(all(ranks == 2) .and. all(info == 0), 'the ranks')
    end subroutine
