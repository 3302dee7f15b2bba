! Runs tests on the device that SHEAF_TEST_DEVICE names, and counts them.
module harness
    use, intrinsic :: iso_c_binding
    use sheaf
    implicit none

    type(sheaf_context) :: ctx
    logical :: quiet = .false.
    character(64), private :: current
    integer, private :: passed = 0, failed = 0, skipped = 0, checks, mistakes
    logical, private :: has_device = .true.

    abstract interface
        subroutine test()
        end subroutine
    end interface

contains

    ! The guarded back end exists in the C suite only.
    function test_device() result(device)
        character(32) :: device
        call get_environment_variable('SHEAF_TEST_DEVICE', device)
        if (device == '' .or. device == 'guarded') device = 'cpu'
    end function

    ! Takes the status of creating ctx.
    subroutine begin(status)
        integer, intent(in) :: status
        has_device = status == SHEAF_OK
        if (has_device) return
        print '(a)', sheaf_last_error(ctx)
        if (status /= SHEAF_NO_DEVICE) failed = 1
    end subroutine

    logical function has_type(element)
        integer, intent(in) :: element
        has_type = sheaf_set(ctx, SHEAF_WHOLE, sheaf_real(0d0), sheaf_real(0d0), sheaf_batch(type=element)) &
                   /= SHEAF_UNSUPPORTED
    end function

    ! The test is skipped if the build leaves out its type, which is double by default.
    subroutine run(name, body, element)
        character(*), intent(in) :: name
        procedure(test) :: body
        integer, optional, intent(in) :: element
        integer :: needed
        needed = SHEAF_F64
        if (present(element)) needed = element
        if (.not. has_type(needed) .or. .not. has_device) then
            skipped = skipped + 1
            return
        end if
        current = name
        checks = 0
        mistakes = 0
        call body()
        if (mistakes == 0 .and. checks > 0) then
            passed = passed + 1
        else
            failed = failed + 1
            print '(2a)', 'FAILED ', name
        end if
    end subroutine

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        checks = checks + 1
        if (condition) return
        mistakes = mistakes + 1
        print '(4a)', 'WRONG ', trim(current), ': ', what
    end subroutine

    subroutine ok(status)
        integer, intent(in) :: status
        call expect(status == SHEAF_OK, sheaf_last_error(ctx))
    end subroutine

    subroutine refused(status, words)
        integer, intent(in) :: status
        character(*), intent(in) :: words
        character(:), allocatable :: message
        message = sheaf_last_error(ctx)
        call expect(status == SHEAF_BAD_ARGUMENT .and. index(message, words) > 0, &
                    'expected "' // words // '", and the last error is "' // message // '"')
    end subroutine

    subroutine finish()
        call sheaf_destroy(ctx)
        if (.not. quiet) print '(3(i0, a))', passed, ' passed, ', failed, ' failed, ', skipped, ' skipped'
        if (failed > 0) stop 1, quiet=.true.
        if (passed == 0) stop 77, quiet=.true.
    end subroutine

end module
