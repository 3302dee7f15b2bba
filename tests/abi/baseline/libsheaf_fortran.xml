<abi-corpus version="2.1" soname="libsheaf_fortran.so.0"><elf-function-symbols><elf-symbol name="__sheaf_MOD_sheaf_real" />
<elf-symbol name="__sheaf_entries_c_MOD___copy_sheaf_entries_c_Source" />
<elf-symbol name="__sheaf_entries_c_MOD_build_on_coordinates" />
<elf-symbol name="__sheaf_entries_c_MOD_build_on_points" />
<elf-symbol name="__sheaf_entries_d_MOD___copy_sheaf_entries_d_Source" />
<elf-symbol name="__sheaf_entries_d_MOD_build_on_coordinates" />
<elf-symbol name="__sheaf_entries_d_MOD_build_on_points" />
<elf-symbol name="__sheaf_entries_s_MOD___copy_sheaf_entries_s_Source" />
<elf-symbol name="__sheaf_entries_s_MOD_build_on_coordinates" />
<elf-symbol name="__sheaf_entries_s_MOD_build_on_points" />
<elf-symbol name="__sheaf_entries_z_MOD___copy_sheaf_entries_z_Source" />
<elf-symbol name="__sheaf_entries_z_MOD_build_on_coordinates" />
<elf-symbol name="__sheaf_entries_z_MOD_build_on_points" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_contexts_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_team_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_team_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_team_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_team_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_team_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_back_transform_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_pointers_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_pointers_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_ragged_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_ragged_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_strided_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_strided_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_view_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_batch_view_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_cholesky_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_hermitian_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_hermitian_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_hermitian_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_hermitian_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_hermitian_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_lines_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_lines_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_on_device_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_on_device_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_to_device_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_to_device_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_to_host_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_to_host_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_copy_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_create_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_current_gpu_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_det_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_device_description_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_device_name_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_analyse_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_analyse_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_check_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_describe_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_describe_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_factor_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_memory_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_refactor_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_solve_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_solve_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_solve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_solve_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_direct_solve_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_c_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_d_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_lists_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_s_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_band_z_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_contexts_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_contexts_lists_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_contexts_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_contexts_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_generalized_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_c_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_d_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_lists_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_s_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_range_z_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_c_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_d_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_lists_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_s_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_team_z_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_eigh_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_event_create_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_event_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_event_record_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_event_synchronize_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_event_wait_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_fail_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_fill_pointers_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_fill_pointers_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_find_failure_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_find_failure_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_free_pinned_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_free_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemm_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemm_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemm_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemm_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemm_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gemv_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqp3_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrf_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrf_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrf_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrf_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrf_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrt_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrt_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrt_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrt_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_geqrt_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_nopivot_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrf_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrs_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrs_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrs_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrs_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_getrs_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_gpu_count_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_herk_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_herk_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_herk_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_herk_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_herk_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_build_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_describe_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_import_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_import_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_multiply_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_multiply_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_multiply_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_multiply_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_multiply_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_solve_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_solve_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_solve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_solve_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_hmatrix_solve_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_inverse_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_krylov_solve_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_krylov_solve_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_krylov_solve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_krylov_solve_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_krylov_solve_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larfb_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larfb_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larfb_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larfb_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larfb_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larft_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larft_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larft_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larft_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_larft_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_last_error_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_c_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_d_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_s_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_laswp_z_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_logdet_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_lstsq_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_make_current_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_malloc_pinned_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_malloc_pinned_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_malloc_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_malloc_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_mpi_create_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_mpi_free_team_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_mpi_make_team_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_norm_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_norm_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_norm_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_norm_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_norm_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_orgqr_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_orgqr_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_orgqr_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_orgqr_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_orgqr_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_ormqr_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_ormqr_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_ormqr_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_ormqr_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_ormqr_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_each_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_pinv_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrf_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrs_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrs_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrs_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrs_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_potrs_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_qr_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_qr_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_qr_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_qr_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_qr_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_rank_each_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_reflectors_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_reserve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_reserve_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_allocator_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_stop_flag_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_stream_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_threads_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_set_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_indices_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_indices_lists_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_indices_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_indices_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_pointers_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_shift_pointers_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_positive_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_triangular_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_solve_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_allocate_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_check_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_convert_into_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_convert_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_coo_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_coo_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_csc_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_csc_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_csr_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_csr_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_diagonal_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_free_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_planned_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_planned_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_planned_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_planned_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_planned_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_multiply_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_operator_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_plan_bytes_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_plan_destroy_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_plan_multiply_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_plan_product_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_plan_sum_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_product_into_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_product_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_c_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_d_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_plain_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_s_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_solve_z_32" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_sum_into_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_sum_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_sparse_transfer_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_stream_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_truncated_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_svd_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_synchronize_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_syrk_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_syrk_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_syrk_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_syrk_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_syrk_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_team_agree_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_threads_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_band_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_lists" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_tridiagonalize_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trmm_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trmm_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trmm_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trmm_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trmm_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trsm_c" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trsm_d" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trsm_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trsm_s" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_trsm_z" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_type_size_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_use_blocking_stream_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_version_plain" />
<elf-symbol name="__sheaf_functions_MOD_sheaf_workspace_size_plain" />
<elf-symbol name="__sheaf_sections_c_MOD_of_matrix" />
<elf-symbol name="__sheaf_sections_c_MOD_of_stack" />
<elf-symbol name="__sheaf_sections_c_MOD_of_vector" />
<elf-symbol name="__sheaf_sections_d_MOD_of_matrix" />
<elf-symbol name="__sheaf_sections_d_MOD_of_stack" />
<elf-symbol name="__sheaf_sections_d_MOD_of_vector" />
<elf-symbol name="__sheaf_sections_i_MOD_of_matrix" />
<elf-symbol name="__sheaf_sections_i_MOD_of_stack" />
<elf-symbol name="__sheaf_sections_i_MOD_of_vector" />
<elf-symbol name="__sheaf_sections_s_MOD_of_matrix" />
<elf-symbol name="__sheaf_sections_s_MOD_of_stack" />
<elf-symbol name="__sheaf_sections_s_MOD_of_vector" />
<elf-symbol name="__sheaf_sections_z_MOD_of_matrix" />
<elf-symbol name="__sheaf_sections_z_MOD_of_stack" />
<elf-symbol name="__sheaf_sections_z_MOD_of_vector" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_allocator" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_batch" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_context" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_conversion" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_direct" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_direct_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_direct_outcome" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_direct_summary" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_entry_block" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_hacapk_leaf" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_hmatrix" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_hmatrix_info" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_hmatrix_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_kernel" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_krylov_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_krylov_result" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_leaf" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_operator" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_points" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_reflectors" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_scalar" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_sparse" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_sparse_plan" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_sparse_provider" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_team" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Sheaf_world" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_allocator" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_conversion" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_direct_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_direct_summary" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_hmatrix_info" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_hmatrix_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_kernel" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_krylov_options" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_krylov_result" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_operator" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_points" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_sparse_provider" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_team" />
<elf-symbol name="__sheaf_types_MOD___copy_sheaf_types_Twin_sheaf_world" />
</elf-function-symbols>
<elf-variable-symbols><elf-symbol name="__sheaf_entries_c_MOD___def_init_sheaf_entries_c_Source" size="32" type="object-type" />
<elf-symbol name="__sheaf_entries_c_MOD___vtab__STAR" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_c_MOD___vtab_sheaf_entries_c_Source" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_d_MOD___def_init_sheaf_entries_d_Source" size="32" type="object-type" />
<elf-symbol name="__sheaf_entries_d_MOD___vtab__STAR" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_d_MOD___vtab_sheaf_entries_d_Source" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_s_MOD___def_init_sheaf_entries_s_Source" size="32" type="object-type" />
<elf-symbol name="__sheaf_entries_s_MOD___vtab__STAR" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_s_MOD___vtab_sheaf_entries_s_Source" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_z_MOD___def_init_sheaf_entries_z_Source" size="32" type="object-type" />
<elf-symbol name="__sheaf_entries_z_MOD___vtab__STAR" size="56" type="object-type" />
<elf-symbol name="__sheaf_entries_z_MOD___vtab_sheaf_entries_z_Source" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_allocator" size="32" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_batch" size="240" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_context" size="8" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_conversion" size="64" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_direct" size="8" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_direct_options" size="40" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_direct_outcome" size="48" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_direct_summary" size="112" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_entry_block" size="32" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_hacapk_leaf" size="40" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_hmatrix" size="8" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_hmatrix_info" size="144" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_hmatrix_options" size="72" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_kernel" size="64" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_krylov_options" size="48" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_krylov_result" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_leaf" size="20" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_operator" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_points" size="40" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_reflectors" size="8" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_scalar" size="16" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_sparse" size="192" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_sparse_plan" size="8" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_sparse_provider" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_team" size="120" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Sheaf_world" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_allocator" size="32" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_conversion" size="64" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_direct_options" size="40" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_direct_summary" size="112" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_hmatrix_info" size="144" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_hmatrix_options" size="72" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_kernel" size="64" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_krylov_options" size="48" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_krylov_result" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_operator" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_points" size="40" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_sparse_provider" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_team" size="120" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___def_init_sheaf_types_Twin_sheaf_world" size="24" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_allocator" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_batch" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_context" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_conversion" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_direct" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_direct_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_direct_outcome" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_direct_summary" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_entry_block" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_hacapk_leaf" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_hmatrix" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_hmatrix_info" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_hmatrix_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_kernel" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_krylov_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_krylov_result" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_leaf" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_operator" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_points" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_reflectors" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_scalar" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_sparse" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_sparse_plan" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_sparse_provider" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_team" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Sheaf_world" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_allocator" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_conversion" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_direct_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_direct_summary" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_hmatrix_info" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_hmatrix_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_kernel" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_krylov_options" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_krylov_result" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_operator" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_points" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_sparse_provider" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_team" size="56" type="object-type" />
<elf-symbol name="__sheaf_types_MOD___vtab_sheaf_types_Twin_sheaf_world" size="56" type="object-type" />
</elf-variable-symbols>
</abi-corpus>
