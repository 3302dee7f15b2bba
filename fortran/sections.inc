! sheaf_batch_of, for elements of the type NUMBER.
    use, intrinsic :: iso_c_binding
    use sheaf_types
    use sheaf_sections
    implicit none
    private
    public :: sheaf_batch_of

    interface sheaf_batch_of
        module procedure of_vector, of_matrix, of_stack
    end interface

contains

    ! As pointers, the arguments are never copies, and the compiler insists that the arrays are targets.
    type(sheaf_batch) function of_stack(a) result(batch)
        NUMBER, pointer, intent(in) :: a(:, :, :)
        integer(c_int64_t) :: first(3), next(3)
        batch = sheaf_batch()
        if (.not. associated(a)) return
        batch = packed(ELEMENT, shape(a, c_int64_t))
        if (any(shape(a, c_int64_t) == 0)) return
        first = lbound(a, kind=c_int64_t)
        next = min(first + 1, ubound(a, kind=c_int64_t))
        call place(batch, c_loc(a(first(1), first(2), first(3))), c_loc(a(next(1), first(2), first(3))), &
                   c_loc(a(first(1), next(2), first(3))), c_loc(a(first(1), first(2), next(3))))
    end function

    ! One matrix, or with `vectors` a batch of its columns.
    type(sheaf_batch) function of_matrix(a, vectors) result(batch)
        NUMBER, pointer, intent(in) :: a(:, :)
        logical, optional, intent(in) :: vectors
        integer(c_int64_t) :: first(2), next(2), extents(3)
        batch = sheaf_batch()
        if (.not. associated(a)) return
        extents = [shape(a, c_int64_t), 1_c_int64_t]
        if (present(vectors)) then
            if (vectors) extents = extents([1, 3, 2])
        end if
        batch = packed(ELEMENT, extents)
        if (any(extents == 0)) return
        first = lbound(a, kind=c_int64_t)
        next = min(first + 1, ubound(a, kind=c_int64_t))
        call place(batch, c_loc(a(first(1), first(2))), c_loc(a(next(1), first(2))), c_loc(a(first(1), next(2))), &
                   c_loc(a(first(1), next(2))))
    end function

    type(sheaf_batch) function of_vector(a) result(batch)
        NUMBER, pointer, intent(in) :: a(:)
        NUMBER, pointer :: column(:, :)
        column => null()
        if (associated(a)) column(1:size(a, kind=c_int64_t), 1:1) => a
        batch = of_matrix(column)
    end function
