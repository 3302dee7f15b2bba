! spectral.h and eigen.h.
    subroutine eigh()
        NUMBER :: a(n, n, members), x(n, n, members)
        real(wp) :: values(n, members), others(n, members)
        integer :: info(members)
        a = sample(n, n) + adjoint(sample(n, n))
        call ok(sheaf_eigh(ctx, SHEAF_LOWER, a, values, x, info))
        call near([times(scaled(x, values), adjoint(x))], [a], 'eigh')
        call ok(sheaf_eigh(ctx, SHEAF_UPPER, a, others, info=info))
        call near(one * [others], one * [values], 'values alone')
        call ok(sheaf_eigh_generalized(ctx, SHEAF_LOWER, a, 4 * identity(n), others, info=info))
        call near(one * [others], one * [values] / 4, 'generalized')
        call ok(sheaf_eigh_range(ctx, SHEAF_LOWER, a, 1, 3, others(:2, :), x(:, :2, :), info))
        call near(one * [others(:2, :)], one * [values(2:3, :)], 'a range')
        call near([times(a, x(:, :2, :))], [scaled(x(:, :2, :), values(2:3, :))], 'its vectors')
    end subroutine

    subroutine tridiagonal()
        NUMBER :: a(n, n, members), t(n, n), band(2, n)
        real(wp) :: d(n), e(n - 1)
        type(sheaf_reflectors) :: q
        integer :: info, i
        band(1, :) = 2
        band(2, :) = -1
        call ok(sheaf_eigh_band(ctx, SHEAF_LOWER, band, 0, n, d, info=info))
        call near(one * d, one * [(2 - 2 * cos(i * acos(-1.0_wp) / (n + 1)), i=1, n)], 'eigh_band')
        call ok(sheaf_tridiagonalize_band(ctx, SHEAF_LOWER, band, d, e, info=info))
        call near(one * [d, -abs(e)], [band(1, :), band(2, 2:)], 'tridiagonalize_band')

        a = sample(n, n) + adjoint(sample(n, n))
        call ok(sheaf_tridiagonalize(ctx, SHEAF_LOWER, a(:, :, 1), d, e, q, info))
        t = 0
        t(n, n) = d(n)
        do i = 1, n - 1
            t(i:i + 1, i) = [d(i), e(i)]
            t(i, i + 1) = e(i)
        end do
        call ok(sheaf_back_transform(ctx, q, SHEAF_LEFT, SHEAF_NO_TRANS, t))
        call ok(sheaf_back_transform(ctx, q, SHEAF_RIGHT, SHEAF_CONJ_TRANS, t))
        call near([t], [a(:, :, 1)], 'tridiagonalize and back_transform')
        call sheaf_reflectors_destroy(q)
    end subroutine

    subroutine svd()
        NUMBER :: a(n, 3, members), u(n, 3, members), vh(3, 3, members), inverse(3, n, members)
        real(wp) :: values(3, members), others(3, members)
        integer :: ranks(members), info(members)
        a = sample(n, 3)
        call ok(sheaf_svd(ctx, SHEAF_THIN, a, values, u, vh, info))
        call near([times(scaled(u, values), vh)], [a], 'svd')
        call ok(sheaf_pinv(ctx, a, 0.0_wp, -1.0_wp, inverse, ranks, info))
        call near([times(inverse, a)], [identity(3)], 'pinv')
        a(:, 3, :) = a(:, 3, :) / 1024
        call ok(sheaf_svd(ctx, SHEAF_THIN, a, values, info=info))
        values(3, :) = 0
        call ok(sheaf_svd_truncated(ctx, a, 0.0_wp, 0.01_wp, others, vh=vh, ranks=ranks, info=info))
        call near(one * [others], one * [values], 'svd_truncated')
        call expect(all(ranks == 2), 'its ranks')
    end subroutine
