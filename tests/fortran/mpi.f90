! The calls that take a communicator, on any number of ranks.
module team_tests
    use, intrinsic :: iso_c_binding
    use harness
    use mpi
    implicit none
    integer, parameter :: points = 300
    type(sheaf_team), target :: team

contains

    subroutine make_team()
        type(sheaf_team) :: alone
        integer :: rank, ranks, error
        call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
        call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
        call ok(sheaf_mpi_make_team(ctx, MPI_COMM_WORLD, team))
        call expect(team%rank == rank .and. team%count == ranks, 'the team of all')
        call ok(sheaf_mpi_make_team(ctx, MPI_COMM_SELF, alone))
        call expect(alone%count == 1, 'a team of one')
        call sheaf_mpi_free_team(alone)
        call expect(alone%count == 0, 'a freed team')
        call refused(sheaf_mpi_make_team(ctx, MPI_COMM_NULL, alone), 'MPI_COMM_NULL')
    end subroutine

    real(c_double) function entry(i, j, data)
        integer, intent(in) :: i, j
        class(*), intent(in) :: data
        entry = 1d0 / (1 + abs(i - j))
        select type (data)
        type is (real(c_double))
            if (i == j) entry = entry + data
        end select
    end function

    subroutine shared_hmatrix()
        real(c_double) :: line(1, points), b(points), x(points), deep(points, 1, 1, 1)
        type(sheaf_hmatrix) :: h
        type(sheaf_hmatrix_info) :: summary
        integer :: i, j
        line(1, :) = [(i, i=1, points)]
        b = [(sum([(entry(i, j, 5d0), j=1, points)]), i=1, points)]
        call ok(sheaf_hmatrix_build(ctx, line, entry, 5d0, h, sheaf_hmatrix_options(tolerance=1d-9, team=c_loc(team))))
        call ok(sheaf_hmatrix_describe(h, summary))
        call expect((summary%own_rows < points) .eqv. (team%count > 1), 'the rows are divided')
        call ok(sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, b, x))
        call expect(all(abs(x - 1) < 1d-6), 'the solution')

        ! What Fortran refuses on one rank must fail on all.
        if (team%rank == 0) then
            call refused(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, 1d0, h, b, 0d0, deep), 'y has rank 4')
        else
            call refused(sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, 1d0, h, b, 0d0, x), 'rank 0')
        end if
        call sheaf_hmatrix_destroy(h)
    end subroutine

    ! Rank 0 takes both vectors.
    subroutine shared_eigenproblem()
        real(c_double) :: a(2, 2), values(2), vectors(2, 2)
        integer :: info, own
        a = reshape([2, 1, 1, 2], [2, 2])
        own = merge(2, 0, team%rank == 0)
        call ok(sheaf_eigh_team(ctx, team, SHEAF_LOWER, a, 0, 2, values, vectors(:, :own), info))
        if (own > 0) call expect(all(abs(matmul(a, vectors) - vectors * spread([1, 3], 1, 2)) < 1d-13), 'the vectors')
    end subroutine

end module

program mpi_tests
    use team_tests
    implicit none
    integer :: provided, error

    if (sheaf_mpi_create(ctx, 'cpu', MPI_COMM_WORLD) /= SHEAF_BAD_ARGUMENT) error stop 'a context before MPI_Init'
    call sheaf_destroy(ctx)
    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, error)
    call begin(sheaf_mpi_create(ctx, test_device(), MPI_COMM_WORLD))
    call run('mpi/team', make_team)
    call run('mpi/hmatrix', shared_hmatrix)
    call run('mpi/eigh', shared_eigenproblem)
    quiet = team%rank > 0
    call sheaf_mpi_free_team(team)
    call MPI_Finalize(error)
    call finish()
end program
