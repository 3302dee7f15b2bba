! sheaf_hmatrix_build from a function of one entry, whose values have the type NUMBER.
    use, intrinsic :: iso_c_binding
    use sheaf_types
    use sheaf_functions, only: build_from_kernel => sheaf_hmatrix_build
    implicit none
    private
    public :: sheaf_hmatrix_build

    abstract interface
        ! i and j count from 1.
        function entry_function(i, j, data) result(value)
            import
            integer(c_int32_t), intent(in) :: i, j
            class(*), intent(in) :: data
            NUMBER :: value
        end function
    end interface

    type :: source
        procedure(entry_function), pointer, nopass :: entry
        class(*), pointer :: data
    end type

    interface sheaf_hmatrix_build
        module procedure build_on_points, build_on_coordinates
    end interface

contains

    integer(c_int) function fill(user, blocks, count) bind(C, name='')
        type(c_ptr), value :: user
        type(sheaf_entry_block), intent(in) :: blocks(*)
        integer(c_int64_t), value :: count
        type(source), pointer :: matrix
        integer(c_int32_t), pointer :: rows(:), cols(:)
        NUMBER, pointer :: values(:, :)
        integer(c_int64_t) :: k
        integer :: i, j
        call c_f_pointer(user, matrix)
        do k = 1, count
            call c_f_pointer(blocks(k)%rows, rows, [blocks(k)%row_count])
            call c_f_pointer(blocks(k)%cols, cols, [blocks(k)%col_count])
            call c_f_pointer(blocks(k)%values, values, [size(rows), size(cols)])
            do j = 1, size(cols)
                do i = 1, size(rows)
                    values(i, j) = matrix%entry(rows(i) + 1, cols(j) + 1, matrix%data)
                end do
            end do
        end do
        fill = 0
    end function

    integer(c_int) function build_on_points(ctx, rows, entry, data, h, options, cols) result(status)
        type(sheaf_context), intent(in) :: ctx
        type(sheaf_points), intent(in) :: rows
        procedure(entry_function) :: entry
        class(*), target, intent(in) :: data
        type(sheaf_hmatrix), intent(out) :: h
        type(sheaf_hmatrix_options), optional, intent(in) :: options
        type(sheaf_points), optional, intent(in) :: cols
        type(source), target :: matrix
        type(sheaf_kernel) :: kernel
        matrix%entry => entry
        matrix%data => data
        kernel%fill = c_funloc(fill)
        kernel%user = c_loc(matrix)
        status = build_from_kernel(ctx, ELEMENT, rows, cols, kernel, options, h)
    end function

    ! `rows` and `cols` have a column for each point.
    integer(c_int) function build_on_coordinates(ctx, rows, entry, data, h, options, cols) result(status)
        type(sheaf_context), intent(in) :: ctx
        real(c_double), contiguous, target, intent(in) :: rows(:, :)
        procedure(entry_function) :: entry
        class(*), target, intent(in) :: data
        type(sheaf_hmatrix), intent(out) :: h
        type(sheaf_hmatrix_options), optional, intent(in) :: options
        real(c_double), contiguous, target, optional, intent(in) :: cols(:, :)
        type(sheaf_points), allocatable :: col_points
        if (present(cols)) col_points = points_at(cols)
        status = build_on_points(ctx, points_at(rows), entry, data, h, options, col_points)
    end function

    type(sheaf_points) function points_at(coordinates) result(points)
        real(c_double), target, intent(in) :: coordinates(:, :)
        points = sheaf_points(dimensions=size(coordinates, 1), count=size(coordinates, 2))
        if (size(coordinates, kind=c_int64_t) > 0) points%coordinates = c_loc(coordinates(1, 1))
    end function
