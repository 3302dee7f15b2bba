! Turns a call's Fortran arguments into the addresses that C takes, and checks the lengths that C cannot see.
!
! After a complaint the C function is still called, with batches that it must refuse. So nothing is changed, and the
! other ranks of a team fail too, rather than wait.
module sheaf_arguments
    use, intrinsic :: iso_c_binding
    use sheaf_c, only: c_sheaf_fail
    use sheaf_types
    implicit none
    private
    public :: address_of, add_array, add_batch, add_list, add_text, first_of, read_text, report

    integer, parameter :: most_batches = 6, most_dimensions = 15
    integer(c_int), parameter :: no_type = 0

    type, public :: call_record
        type(sheaf_batch) :: batches(most_batches)
        integer :: used = 0
        integer(c_int64_t) :: members = 1 ! of the first batch
        logical :: stacked = .false. ! the first array has rank 3
        character(:, c_char), allocatable :: text, complaint
    end type

    interface
        integer(c_size_t) function strlen(text) bind(C)
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    type(c_ptr) function address_of(x)
        type(*), target, optional :: x(..)
        address_of = c_null_ptr
        if (.not. present(x)) return
        if (all(shape(x, c_int64_t) /= 0)) address_of = c_loc(x)
    end function

    subroutine complain(record, text)
        type(call_record), intent(inout) :: record
        character(*), intent(in) :: text
        if (.not. allocated(record%complaint)) record%complaint = trim(text)
        record%batches%type = no_type
    end subroutine

    ! An array of assumed size has a last extent of -1. Other negative extents are gfortran's for empty arrays.
    subroutine find_extents(record, name, x, n)
        type(call_record), intent(inout) :: record
        character(*), intent(in) :: name
        type(*), target :: x(..)
        integer(c_int64_t), intent(out) :: n(most_dimensions)
        n = 1
        if (rank(x) == 0) return
        n(:rank(x)) = shape(x, c_int64_t)
        if (n(rank(x)) == -1 .and. c_associated(address_of(x))) &
            call complain(record, name // ' has an assumed size: pass a section with an upper bound')
        n = max(n, 0_c_int64_t)
    end subroutine

    type(c_ptr) function add_batch(record, batch)
        type(call_record), target, intent(inout) :: record
        type(sheaf_batch), intent(in) :: batch
        record%used = record%used + 1
        if (record%used == 1) record%members = batch%count
        record%batches(record%used) = batch
        if (allocated(record%complaint)) record%batches(record%used)%type = no_type
        add_batch = c_loc(record%batches(record%used))
    end function

    ! `a` is contiguous. Beside a first array of rank 3, one of rank 2 has a vector for each matrix.
    type(c_ptr) function add_array(record, name, element, a)
        type(call_record), target, intent(inout) :: record
        character(*), intent(in) :: name
        integer(c_int), intent(in) :: element
        type(*), target :: a(..)
        integer(c_int64_t) :: n(most_dimensions)
        character(120) :: text
        if (record%used == 0) record%stacked = rank(a) == 3
        call find_extents(record, name, a, n)
        if (rank(a) < 1 .or. rank(a) > 3) then
            write (text, '(2a, i0, a)') name, ' has rank ', rank(a), ', but must have rank 1, 2 or 3'
            call complain(record, text)
        end if
        if (record%stacked .and. rank(a) == 2) n(:3) = n([1, 3, 2])
        add_array = add_batch(record, sheaf_batch(type=element, values=address_of(a), rows=n(1), cols=n(2), &
                                                  count=n(3), stride=n(1) * n(2)))
    end function

    ! `list` is contiguous, and needs `length` entries, or else one for each member of the first batch.
    type(c_ptr) function add_list(record, name, list, length)
        type(call_record), intent(inout) :: record
        character(*), intent(in) :: name
        type(*), target :: list(..)
        integer(c_int64_t), optional, intent(in) :: length
        integer(c_int64_t) :: needed, n(most_dimensions)
        character(120) :: text
        add_list = c_null_ptr
        needed = record%members
        if (present(length)) needed = length
        call find_extents(record, name, list, n)
        if (product(n) < needed) then
            write (text, '(2a, i0, a, i0)') name, ' has ', product(n), ' entries, but needs ', needed
            call complain(record, text)
        end if
        if (.not. allocated(record%complaint)) add_list = address_of(list)
    end function

    type(c_ptr) function add_text(record, text)
        type(call_record), target, intent(inout) :: record
        character(*), intent(in) :: text
        record%text = trim(text) // c_null_char
        add_text = c_loc(record%text)
    end function

    ! The context that gets the message of a call on several.
    type(sheaf_context) function first_of(contexts)
        type(sheaf_context), contiguous, target, intent(in) :: contexts(..)
        type(sheaf_context), pointer :: first
        first_of = sheaf_context()
        if (any(shape(contexts) <= 0)) return
        call c_f_pointer(c_loc(contexts), first)
        first_of = first
    end function

    ! Puts the complaint, if there is one, in the place of C's message.
    subroutine report(record, ctx, caller, status)
        type(call_record), intent(in) :: record
        type(sheaf_context), intent(in) :: ctx
        character(*), intent(in) :: caller
        integer(c_int), intent(inout) :: status
        character(:, c_char), allocatable, target :: message
        if (.not. allocated(record%complaint) .or. status == SHEAF_NO_DEVICE) return
        message = caller // ': ' // record%complaint // c_null_char
        status = c_sheaf_fail(ctx%address, SHEAF_BAD_ARGUMENT, c_loc(message))
    end subroutine

    subroutine read_text(address, text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(address, letters, [strlen(address)])
        allocate (character(size(letters)) :: text)
        text(:) = transfer(letters, text)
    end subroutine

end module
