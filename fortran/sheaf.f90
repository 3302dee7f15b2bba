! Sheaf for Fortran. Names and arguments are those of the C headers; docs/fortran.md tells what differs.
module sheaf
    use, intrinsic :: iso_c_binding, only: c_double
    use sheaf_types
    use sheaf_functions
    use sheaf_entries_s
    use sheaf_entries_d
    use sheaf_entries_c
    use sheaf_entries_z
    use sheaf_sections_s
    use sheaf_sections_d
    use sheaf_sections_c
    use sheaf_sections_z
    use sheaf_sections_i
    implicit none
    private :: c_double

contains

    pure type(sheaf_scalar) function sheaf_real(value)
        real(c_double), intent(in) :: value
        sheaf_real = sheaf_scalar(value, 0)
    end function

end module
