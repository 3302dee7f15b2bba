! Describes an array section, where it lies, as a batch.
module sheaf_sections
    use, intrinsic :: iso_c_binding
    use sheaf_types
    use sheaf_functions, only: sheaf_batch_strided, sheaf_type_size
    implicit none
    private
    public :: packed, place

contains

    type(sheaf_batch) function packed(element, extents)
        integer(c_int), intent(in) :: element
        integer(c_int64_t), intent(in) :: extents(3)
        packed = sheaf_batch_strided(element, c_null_ptr, extents(1), extents(2), extents(3))
    end function

    ! Takes the addresses of the first element, and of its neighbours along each side that is longer than 1.
    ! A section that no batch can describe gets no values, so every call refuses it.
    subroutine place(batch, first, next_row, next_col, next_matrix)
        type(sheaf_batch), intent(inout) :: batch
        type(c_ptr), intent(in) :: first, next_row, next_col, next_matrix
        integer(c_intptr_t) :: steps(3), bytes
        bytes = sheaf_type_size(batch%type)
        steps = transfer([next_row, next_col, next_matrix], steps) - transfer(first, bytes)
        if (any(modulo(steps, bytes) /= 0)) return
        steps = steps / bytes
        if (batch%rows > 1 .and. steps(1) /= 1) then
            if (batch%cols > 1 .or. steps(1) < 0) return
            batch%order = SHEAF_ROW_MAJOR
            batch%ld = steps(1)
        else if (batch%cols > 1) then
            if (steps(2) < 0) return
            batch%ld = steps(2)
        end if
        if (batch%count > 1) batch%stride = steps(3)
        batch%values = first
    end subroutine

end module
