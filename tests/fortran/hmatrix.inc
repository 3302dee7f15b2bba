! H-matrices from a function. It is not symmetric, and its data is the number of points.
    function entry(i, j, data) result(value)
        integer, intent(in) :: i, j
        class(*), intent(in) :: data
        NUMBER :: value
        value = 0
        select type (data)
        type is (integer)
            value = merge(2, 0, i == j) + (one + unit * i / data) * j / data / (1 + abs(i - j))
        end select
    end function

    function expanded(rows, cols, points) result(a)
        integer, intent(in) :: rows, cols, points
        NUMBER, allocatable :: a(:, :)
        integer :: i, j
        a = reshape([((entry(i, j, points), i=1, rows), j=1, cols)], [rows, cols])
    end function

    subroutine hmatrix()
        integer, parameter :: points = 400
        real(wp), parameter :: tolerance = 1e-5_wp
        NUMBER :: x(points, 2), y(points, 2), u(points)
        NUMBER, allocatable :: a(:, :)
        real(c_double) :: line(1, points)
        type(sheaf_hmatrix) :: h
        type(sheaf_hmatrix_info) :: summary
        type(sheaf_krylov_result) :: reached
        real(wp) :: allowed
        integer :: i
        line(1, :) = [(i, i=1, points)]
        allocate (a, source=expanded(points, points, points))
        x = reshape([(cos(real(i, wp)) + unit, i=1, 2 * points)], shape(x))
        allowed = tolerance * norm2(abs(a)) * norm2(abs(x))
        call ok(sheaf_hmatrix_build(ctx, line, entry, points, h, sheaf_hmatrix_options(tolerance=tolerance)))
        call ok(sheaf_hmatrix_describe(h, summary))
        call expect(summary%type == ELEMENT .and. summary%low_rank_leaves > 0, 'the description')
        call expect(summary%error_is_estimate == 0, 'all entries are compared')
        y = 1
        call ok(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, alpha, h, x, beta, y))
        call expect(norm2(abs(y - alpha * matmul(a, x) - beta)) <= abs(alpha) * allowed, 'the product')
        call ok(sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, matmul(a, x(:, 1)), u, result=reached))
        call expect(norm2(abs(matmul(a, u - x(:, 1)))) <= allowed .and. reached%iterations > 0, 'the solution')
        call refused(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, one, h, x(:, 1), zero, u(2:)), 'y')
        call sheaf_hmatrix_destroy(h)
        call expect(.not. c_associated(h%address), 'a destroyed handle is null')
    end subroutine

    ! The default tolerance is 1e-4.
    subroutine hmatrix_two_sets()
        real(c_double), target :: places(3, 7)
        NUMBER :: found(7, n), eye(n, n, members)
        type(sheaf_hmatrix) :: h
        integer :: i
        places = reshape([(i, i=1, size(places))], shape(places))
        eye = identity(n)
        call ok(sheaf_hmatrix_build(ctx, places(:2, :), entry, 7, h, cols=places(:2, :n)))
        call ok(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, one, h, eye(:, :, 1), zero, found))
        call expect(norm2(abs(found - expanded(7, n, 7))) <= 1e-4 * norm2(abs(found)), 'from coordinates')
        call sheaf_hmatrix_destroy(h)
        call ok(sheaf_hmatrix_build(ctx, sheaf_points(count=n, dimensions=3, coordinates=c_loc(places)), entry, 7, h))
        call ok(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, one, h, eye(:, :, 1), zero, found(:n, :)))
        call expect(norm2(abs(found(:n, :) - expanded(n, n, 7))) <= 1e-4 * norm2(abs(found(:n, :))), 'from points')
        call sheaf_hmatrix_destroy(h)
        call refused(sheaf_hmatrix_build(ctx, transpose(places), entry, 7, h), 'dimensions')
    end subroutine
