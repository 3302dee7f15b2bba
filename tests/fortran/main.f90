program tests
    use harness
    use descriptors, only: run_descriptors => run_all
    use layouts, only: compare_layouts
    use misuse, only: run_misuse => run_all
    use tests_s, only: run_s => run_all
    use tests_d, only: run_d => run_all
    use tests_c, only: run_c => run_all
    use tests_z, only: run_z => run_all
    implicit none

    call begin(sheaf_create(ctx, test_device()))
    call run('layouts', compare_layouts)
    call run_descriptors()
    call run_misuse()
    call run_s()
    call run_d()
    call run_c()
    call run_z()
    call finish()
end program
