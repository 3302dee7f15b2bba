<abi-corpus version="2.1" soname="libsheaf.so.0"><elf-function-symbols><elf-symbol name="sheaf_back_transform" />
<elf-symbol name="sheaf_back_transform_contexts" />
<elf-symbol name="sheaf_back_transform_team" />
<elf-symbol name="sheaf_batch_pointers" />
<elf-symbol name="sheaf_batch_ragged" />
<elf-symbol name="sheaf_batch_strided" />
<elf-symbol name="sheaf_batch_view" />
<elf-symbol name="sheaf_cholesky" />
<elf-symbol name="sheaf_copy" />
<elf-symbol name="sheaf_copy_hermitian" />
<elf-symbol name="sheaf_copy_lines" />
<elf-symbol name="sheaf_copy_on_device" />
<elf-symbol name="sheaf_copy_to_device" />
<elf-symbol name="sheaf_copy_to_host" />
<elf-symbol name="sheaf_create" />
<elf-symbol name="sheaf_current_gpu" />
<elf-symbol name="sheaf_destroy" />
<elf-symbol name="sheaf_det" />
<elf-symbol name="sheaf_device_description" />
<elf-symbol name="sheaf_device_name" />
<elf-symbol name="sheaf_direct_analyse" />
<elf-symbol name="sheaf_direct_check" />
<elf-symbol name="sheaf_direct_describe" />
<elf-symbol name="sheaf_direct_destroy" />
<elf-symbol name="sheaf_direct_factor" />
<elf-symbol name="sheaf_direct_memory" />
<elf-symbol name="sheaf_direct_refactor" />
<elf-symbol name="sheaf_direct_solve" />
<elf-symbol name="sheaf_eigh" />
<elf-symbol name="sheaf_eigh_band" />
<elf-symbol name="sheaf_eigh_contexts" />
<elf-symbol name="sheaf_eigh_generalized" />
<elf-symbol name="sheaf_eigh_range" />
<elf-symbol name="sheaf_eigh_team" />
<elf-symbol name="sheaf_event_create" />
<elf-symbol name="sheaf_event_destroy" />
<elf-symbol name="sheaf_event_record" />
<elf-symbol name="sheaf_event_synchronize" />
<elf-symbol name="sheaf_event_wait" />
<elf-symbol name="sheaf_fail" />
<elf-symbol name="sheaf_fill_pointers" />
<elf-symbol name="sheaf_find_failure" />
<elf-symbol name="sheaf_free" />
<elf-symbol name="sheaf_free_pinned" />
<elf-symbol name="sheaf_gemm" />
<elf-symbol name="sheaf_gemv" />
<elf-symbol name="sheaf_geqp3" />
<elf-symbol name="sheaf_geqrf" />
<elf-symbol name="sheaf_geqrt" />
<elf-symbol name="sheaf_getrf" />
<elf-symbol name="sheaf_getrf_nopivot" />
<elf-symbol name="sheaf_getrs" />
<elf-symbol name="sheaf_gpu_count" />
<elf-symbol name="sheaf_herk" />
<elf-symbol name="sheaf_hmatrix_build" />
<elf-symbol name="sheaf_hmatrix_describe" />
<elf-symbol name="sheaf_hmatrix_destroy" />
<elf-symbol name="sheaf_hmatrix_import" />
<elf-symbol name="sheaf_hmatrix_multiply" />
<elf-symbol name="sheaf_hmatrix_solve" />
<elf-symbol name="sheaf_inverse" />
<elf-symbol name="sheaf_krylov_solve" />
<elf-symbol name="sheaf_larfb" />
<elf-symbol name="sheaf_larft" />
<elf-symbol name="sheaf_last_error" />
<elf-symbol name="sheaf_laswp" />
<elf-symbol name="sheaf_logdet" />
<elf-symbol name="sheaf_lstsq" />
<elf-symbol name="sheaf_make_current" />
<elf-symbol name="sheaf_malloc" />
<elf-symbol name="sheaf_malloc_pinned" />
<elf-symbol name="sheaf_norm" />
<elf-symbol name="sheaf_orgqr" />
<elf-symbol name="sheaf_ormqr" />
<elf-symbol name="sheaf_pinv" />
<elf-symbol name="sheaf_pinv_each" />
<elf-symbol name="sheaf_potrf" />
<elf-symbol name="sheaf_potrs" />
<elf-symbol name="sheaf_qr" />
<elf-symbol name="sheaf_rank_each" />
<elf-symbol name="sheaf_reflectors_destroy" />
<elf-symbol name="sheaf_reserve" />
<elf-symbol name="sheaf_set" />
<elf-symbol name="sheaf_set_allocator" />
<elf-symbol name="sheaf_set_stop_flag" />
<elf-symbol name="sheaf_set_stream" />
<elf-symbol name="sheaf_set_threads" />
<elf-symbol name="sheaf_shift_indices" />
<elf-symbol name="sheaf_shift_pointers" />
<elf-symbol name="sheaf_solve" />
<elf-symbol name="sheaf_solve_positive" />
<elf-symbol name="sheaf_solve_triangular" />
<elf-symbol name="sheaf_sparse_allocate" />
<elf-symbol name="sheaf_sparse_check" />
<elf-symbol name="sheaf_sparse_convert" />
<elf-symbol name="sheaf_sparse_convert_into" />
<elf-symbol name="sheaf_sparse_coo" />
<elf-symbol name="sheaf_sparse_csc" />
<elf-symbol name="sheaf_sparse_csr" />
<elf-symbol name="sheaf_sparse_diagonal" />
<elf-symbol name="sheaf_sparse_free" />
<elf-symbol name="sheaf_sparse_multiply" />
<elf-symbol name="sheaf_sparse_multiply_planned" />
<elf-symbol name="sheaf_sparse_operator" />
<elf-symbol name="sheaf_sparse_plan_bytes" />
<elf-symbol name="sheaf_sparse_plan_destroy" />
<elf-symbol name="sheaf_sparse_plan_multiply" />
<elf-symbol name="sheaf_sparse_plan_product" />
<elf-symbol name="sheaf_sparse_plan_sum" />
<elf-symbol name="sheaf_sparse_product" />
<elf-symbol name="sheaf_sparse_product_into" />
<elf-symbol name="sheaf_sparse_solve" />
<elf-symbol name="sheaf_sparse_sum" />
<elf-symbol name="sheaf_sparse_sum_into" />
<elf-symbol name="sheaf_sparse_transfer" />
<elf-symbol name="sheaf_stream" />
<elf-symbol name="sheaf_svd" />
<elf-symbol name="sheaf_svd_truncated" />
<elf-symbol name="sheaf_synchronize" />
<elf-symbol name="sheaf_syrk" />
<elf-symbol name="sheaf_team_agree" />
<elf-symbol name="sheaf_threads" />
<elf-symbol name="sheaf_tridiagonalize" />
<elf-symbol name="sheaf_tridiagonalize_band" />
<elf-symbol name="sheaf_trmm" />
<elf-symbol name="sheaf_trsm" />
<elf-symbol name="sheaf_type_size" />
<elf-symbol name="sheaf_use_blocking_stream" />
<elf-symbol name="sheaf_version" />
<elf-symbol name="sheaf_workspace_size" />
</elf-function-symbols>
<abi-instr address-size="64" path="public" language="LANG_C11"><enum-decl name="sheaf_extent" id="02b3de6a"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_THIN" value="181" /><enumerator name="SHEAF_FULL" value="182" /></enum-decl>
<typedef-decl name="sheaf_type" type-id="c7fa01c6" id="030a27fa" />
<typedef-decl name="sheaf_entry_block" type-id="ec4448c7" id="04b3d0a8" />
<enum-decl name="sheaf_status" id="0510ee98"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_OK" value="0" /><enumerator name="SHEAF_BAD_ARGUMENT" value="1" /><enumerator name="SHEAF_NO_MEMORY" value="2" /><enumerator name="SHEAF_NO_DEVICE" value="3" /><enumerator name="SHEAF_DEVICE_ERROR" value="4" /><enumerator name="SHEAF_UNSUPPORTED" value="5" /><enumerator name="SHEAF_NO_CONVERGENCE" value="6" /><enumerator name="SHEAF_CALLBACK_FAILED" value="7" /><enumerator name="SHEAF_STOPPED" value="8" /></enum-decl>
<array-type-def dimensions="1" type-id="9da381c4" size-in-bits="640" id="066abdc8"><subrange length="10" type-id="f0981eeb" id="487da03a" /></array-type-def>
<pointer-type-def type-id="c3d2ee5d" size-in-bits="64" id="06d84f59" />
<pointer-type-def type-id="3b757b4a" size-in-bits="64" id="0bc7c9b4" />
<typedef-decl name="__int64_t" type-id="95e97e60" id="0c9942d2" />
<pointer-type-def type-id="ffea84dc" size-in-bits="64" id="0d2e5c2f" />
<enum-decl name="sheaf_order" id="14aca5ce"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_COLUMN_MAJOR" value="0" /><enumerator name="SHEAF_ROW_MAJOR" value="1" /></enum-decl>
<pointer-type-def type-id="993f60fc" size-in-bits="64" id="14c570e2" />
<class-decl name="sheaf_direct_options" size-in-bits="320" is-struct="yes" visibility="default" id="150e654f"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="positive" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="ordering" type-id="aee903ae" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="orders" type-id="2889c626" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="tolerance" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="unrefined" type-id="3ff5601b" /></data-member></class-decl>
<pointer-type-def type-id="6d4fe1d1" size-in-bits="64" id="15c0cfd4" />
<class-decl name="sheaf_operator" size-in-bits="192" is-struct="yes" visibility="default" id="17053f3f"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="apply" type-id="4798300e" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="user" type-id="eaa32e2f" /></data-member></class-decl>
<pointer-type-def type-id="e179aa0c" size-in-bits="64" id="1886d9d2" />
<qualified-type-def type-id="a58b8903" const="yes" id="1a33cd73" />
<pointer-type-def type-id="ff34e364" size-in-bits="64" id="1c837d45" />
<qualified-type-def type-id="ff54284b" const="yes" id="1cae101b" />
<class-decl name="sheaf_direct_outcome" size-in-bits="384" is-struct="yes" visibility="default" id="1ccc9f79"><data-member layout-offset-in-bits="0"><var-decl name="info" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="rank" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="replaced" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="reanalysed" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="refinements" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="iterations" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="backward_error" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="componentwise_error" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="reserved" type-id="2de9da9e" /></data-member></class-decl>
<pointer-type-def type-id="7dfc59e3" size-in-bits="64" id="1d41576b" />
<typedef-decl name="sheaf_conversion" type-id="fedd9faf" id="1d76e2ba" />
<typedef-decl name="sheaf_format" type-id="85426c85" id="1dfcdf19" />
<pointer-type-def type-id="922df12b" size-in-bits="64" id="1f526493" />
<typedef-decl name="sheaf_tolerance_kind" type-id="c718bfa4" id="2011d5a0" />
<pointer-type-def type-id="90fb39c2" size-in-bits="64" id="237c2838" />
<qualified-type-def type-id="95e97e5e" const="yes" id="2448a865" />
<pointer-type-def type-id="c1351128" size-in-bits="64" id="2889c626" />
<class-decl name="sheaf_hacapk_leaf" size-in-bits="320" is-struct="yes" visibility="default" id="296d2cda"><data-member layout-offset-in-bits="0"><var-decl name="ltmtx" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="kt" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="nstrtl" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="ndl" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="nstrtt" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="ndt" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="a1" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="a2" type-id="eaa32e2f" /></data-member></class-decl>
<array-type-def dimensions="1" type-id="9da381c4" size-in-bits="64" id="2de9da9e"><subrange length="1" type-id="f0981eeb" id="52f813b4" /></array-type-def>
<typedef-decl name="sheaf_hmatrix" type-id="80d6ef9c" id="2fa64253" />
<typedef-decl name="sheaf_sparse_provider" type-id="f598d8e1" id="30a96b32" />
<function-type size-in-bits="64" id="32cf32db"><parameter type-id="eaa32e2f" /><parameter type-id="7408d286" /><parameter type-id="9da381c4" /><return type-id="95e97e5e" /></function-type>
<typedef-decl name="__int32_t" type-id="95e97e5e" id="33f57a65" />
<enum-decl name="sheaf_triangle" id="3417a366"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_UPPER" value="121" /><enumerator name="SHEAF_LOWER" value="122" /><enumerator name="SHEAF_WHOLE" value="123" /></enum-decl>
<pointer-type-def type-id="a1b5b86e" size-in-bits="64" id="373be683" />
<typedef-decl name="sheaf_points" type-id="8291b38c" id="3a01878d" />
<function-type size-in-bits="64" id="3b757b4a"><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="eaa32e2f" /></function-type>
<pointer-type-def type-id="6f024456" size-in-bits="64" id="3c91cf34" />
<pointer-type-def type-id="cb3c3167" size-in-bits="64" id="3cc19c37" />
<typedef-decl name="sheaf_hmatrix_options" type-id="5ba579c1" id="3df3151a" />
<typedef-decl name="int32_t" type-id="33f57a65" id="3ff5601b" />
<pointer-type-def type-id="c1b5247a" size-in-bits="64" id="402829f0" />
<pointer-type-def type-id="ca4f66ef" size-in-bits="64" id="40a3f6a3" />
<typedef-decl name="sheaf_team" type-id="52a019fe" id="42a7077b" />
<pointer-type-def type-id="b4ac82f3" size-in-bits="64" id="4491fb9b" />
<class-decl name="sheaf_scalar" size-in-bits="128" is-struct="yes" visibility="default" id="461653f3"><data-member layout-offset-in-bits="0"><var-decl name="re" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="im" type-id="a0eb0f08" /></data-member></class-decl>
<pointer-type-def type-id="c29b8c0c" size-in-bits="64" id="4798300e" />
<type-decl name="void" id="48b5725f" />
<typedef-decl name="sheaf_status" type-id="0510ee98" id="492d10e4" />
<pointer-type-def type-id="662663be" size-in-bits="64" id="4aacc700" />
<pointer-type-def type-id="3ff5601b" size-in-bits="64" id="4aafb922" />
<enum-decl name="sheaf_side" id="4cc2f095"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_LEFT" value="141" /><enumerator name="SHEAF_RIGHT" value="142" /></enum-decl>
<typedef-decl name="sheaf_side" type-id="4cc2f095" id="4eb3b5b9" />
<pointer-type-def type-id="f07b7694" size-in-bits="64" id="505bed1a" />
<pointer-type-def type-id="9957d725" size-in-bits="64" id="50b3d4fc" />
<enum-decl name="sheaf_norm_kind" id="510034b3"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_NORM_MAX" value="171" /><enumerator name="SHEAF_NORM_ONE" value="172" /><enumerator name="SHEAF_NORM_INFINITY" value="173" /><enumerator name="SHEAF_NORM_FROBENIUS" value="174" /></enum-decl>
<typedef-decl name="sheaf_extent" type-id="02b3de6a" id="51c590d6" />
<class-decl name="sheaf_team" size-in-bits="960" is-struct="yes" visibility="default" id="52a019fe"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="rank" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="count" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="sum" type-id="c3c9707f" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="gather" type-id="61293af9" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="user" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="start_broadcast" type-id="40a3f6a3" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="end_broadcast" type-id="b9b212f5" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="reserved" type-id="e9d3a943" /></data-member></class-decl>
<qualified-type-def type-id="3a01878d" const="yes" id="55e1267d" />
<typedef-decl name="sheaf_direct_options" type-id="150e654f" id="56f40e42" />
<pointer-type-def type-id="1cae101b" size-in-bits="64" id="57037d23" />
<class-decl name="sheaf_hmatrix_info" size-in-bits="1152" is-struct="yes" visibility="default" id="57d2bfa1"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="type" type-id="030a27fa" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="rows" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="cols" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="largest_rank" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="mean_rank" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="dense_leaves" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="low_rank_leaves" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="bytes" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="padding" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="norm" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="error" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="own_bytes" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="first_row" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="736"><var-decl name="own_rows" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="768"><var-decl name="row_order" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="832"><var-decl name="col_order" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="896"><var-decl name="leaves" type-id="f95f40ec" /></data-member><data-member layout-offset-in-bits="960"><var-decl name="leaf_count" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="1024"><var-decl name="tolerance" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="1088"><var-decl name="error_is_estimate" type-id="3ff5601b" /></data-member></class-decl>
<typedef-decl name="sheaf_hmatrix_info" type-id="57d2bfa1" id="5ac09f38" />
<class-decl name="sheaf_hmatrix_options" size-in-bits="576" is-struct="yes" visibility="default" id="5ba579c1"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="tolerance" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="admissibility" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="leaf_size" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="checks_all" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="seed" type-id="9c313c2d" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="memory_limit" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="team" type-id="874ad3d3" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="progress" type-id="4aacc700" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="user" type-id="eaa32e2f" /></data-member></class-decl>
<pointer-type-def type-id="c80a145d" size-in-bits="64" id="5ede3755" />
<pointer-type-def type-id="73fd161d" size-in-bits="64" id="61293af9" />
<typedef-decl name="sheaf_direct_outcome" type-id="1ccc9f79" id="615bbf28" />
<pointer-type-def type-id="eaa32e2f" size-in-bits="64" id="63e171df" />
<function-type size-in-bits="64" id="662663be"><parameter type-id="eaa32e2f" /><parameter type-id="a0eb0f08" /><return type-id="95e97e5e" /></function-type>
<typedef-decl name="sheaf_part" type-id="fc06c16f" id="667bc19b" />
<class-decl name="sheaf_batch" size-in-bits="1920" is-struct="yes" visibility="default" id="69783191"><data-member layout-offset-in-bits="0"><var-decl name="type" type-id="030a27fa" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="order" type-id="dd217c72" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="memory" type-id="f9683de5" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="has_view" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="count" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="rows" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="cols" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="ld" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="values" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="stride" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="pointers" type-id="7acd98a2" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="offsets" type-id="505bed1a" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="row_counts" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="col_counts" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="768"><var-decl name="lds" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="832"><var-decl name="host_row_counts" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="896"><var-decl name="host_col_counts" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="960"><var-decl name="host_lds" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="1024"><var-decl name="view_row" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="1088"><var-decl name="view_col" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="1152"><var-decl name="view_rows" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="1216"><var-decl name="view_cols" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="1280"><var-decl name="reserved" type-id="066abdc8" /></data-member></class-decl>
<pointer-type-def type-id="cb61db6a" size-in-bits="64" id="6b0c25c0" />
<pointer-type-def type-id="ef4f7598" size-in-bits="64" id="6c164736" />
<typedef-decl name="sheaf_krylov_result" type-id="bf1764ee" id="6d4fe1d1" />
<pointer-type-def type-id="2448a865" size-in-bits="64" id="6d60f45d" />
<qualified-type-def type-id="a1d8e586" const="yes" id="6f024456" />
<pointer-type-def type-id="95e97e5e" size-in-bits="64" id="7292109c" />
<function-type size-in-bits="64" id="73fd161d"><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="1f526493" /><parameter type-id="b59d7dce" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="a0eb0f08" size-in-bits="64" id="7408d286" />
<pointer-type-def type-id="bbac1b2f" size-in-bits="64" id="74ee88df" />
<typedef-decl name="sheaf_diagonal" type-id="bf62c549" id="74f87875" />
<qualified-type-def type-id="56f40e42" const="yes" id="75be0752" />
<class-decl name="sheaf_direct" is-struct="yes" is-declaration-only="yes" id="76b829d6" />
<pointer-type-def type-id="fa9a0b43" size-in-bits="64" id="7a16179f" />
<typedef-decl name="sheaf_operator" type-id="17053f3f" id="7aad66ea" />
<pointer-type-def type-id="83be723c" size-in-bits="64" id="7acd98a2" />
<enum-decl name="sheaf_transpose" id="7b373925"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_NO_TRANS" value="111" /><enumerator name="SHEAF_TRANS" value="112" /><enumerator name="SHEAF_CONJ_TRANS" value="113" /></enum-decl>
<enum-decl name="sheaf_preconditioner" id="7ce97edf"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_BLOCK_JACOBI" value="0" /><enumerator name="SHEAF_NO_PRECONDITIONER" value="1" /></enum-decl>
<typedef-decl name="sheaf_direction" type-id="ba57d1ab" id="7d38a2bf" />
<pointer-type-def type-id="9fc1942a" size-in-bits="64" id="7dbbfc00" />
<qualified-type-def type-id="2fa64253" const="yes" id="7dfc59e3" />
<typedef-decl name="sheaf_scalar" type-id="461653f3" id="7f009cca" />
<class-decl name="sheaf_hmatrix" is-struct="yes" is-declaration-only="yes" id="80d6ef9c" />
<pointer-type-def type-id="9b45d938" size-in-bits="64" id="80f4b756" />
<class-decl name="sheaf_points" size-in-bits="320" is-struct="yes" visibility="default" id="8291b38c"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="count" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="dimensions" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="coordinates" type-id="a6370261" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="boxes" type-id="a6370261" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="triangles" type-id="a6370261" /></data-member></class-decl>
<typedef-decl name="sheaf_krylov_options" type-id="b641d343" id="82bea436" />
<qualified-type-def type-id="eaa32e2f" const="yes" id="83be723c" />
<enum-decl name="sheaf_format" id="85426c85"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_CSR" value="0" /><enumerator name="SHEAF_CSC" value="1" /><enumerator name="SHEAF_COO" value="2" /><enumerator name="SHEAF_ELL" value="3" /><enumerator name="SHEAF_SELL" value="4" /><enumerator name="SHEAF_BCSR" value="5" /><enumerator name="SHEAF_DENSE" value="6" /></enum-decl>
<pointer-type-def type-id="8e264ceb" size-in-bits="64" id="874ad3d3" />
<pointer-type-def type-id="55e1267d" size-in-bits="64" id="886f5af5" />
<pointer-type-def type-id="615bbf28" size-in-bits="64" id="887db9d1" />
<typedef-decl name="__uint64_t" type-id="f0981eeb" id="8910171f" />
<qualified-type-def type-id="42a7077b" const="yes" id="8e264ceb" />
<class-decl name="sheaf_sparse_plan" is-struct="yes" is-declaration-only="yes" id="8e9820c7" />
<qualified-type-def type-id="30a96b32" const="yes" id="90fb39c2" />
<qualified-type-def type-id="3ff5601b" const="yes" id="922df12b" />
<function-type size-in-bits="64" id="942eb9a9"><parameter type-id="eaa32e2f" /><parameter type-id="6c164736" /><parameter type-id="9da381c4" /><return type-id="95e97e5e" /></function-type>
<enum-decl name="sheaf_ordering" id="94931982"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_ORDERING_AUTO" value="0" /><enumerator name="SHEAF_ORDERING_METIS" value="1" /><enumerator name="SHEAF_ORDERING_AMD" value="2" /><enumerator name="SHEAF_ORDERING_NATURAL" value="3" /><enumerator name="SHEAF_ORDERING_GIVEN" value="4" /></enum-decl>
<type-decl name="int" size-in-bits="32" id="95e97e5e" />
<type-decl name="long int" size-in-bits="64" id="95e97e60" />
<pointer-type-def type-id="5ac09f38" size-in-bits="64" id="963e1a49" />
<qualified-type-def type-id="82bea436" const="yes" id="98118ea6" />
<pointer-type-def type-id="1a33cd73" size-in-bits="64" id="988c431b" />
<pointer-type-def type-id="ff54284b" size-in-bits="64" id="993f60fc" />
<typedef-decl name="sheaf_context" type-id="a6cdbf66" id="9957d725" />
<qualified-type-def type-id="a84c031d" const="yes" id="9b45d938" />
<typedef-decl name="uint64_t" type-id="8910171f" id="9c313c2d" />
<type-decl name="unnamed-enum-underlying-type-32" is-anonymous="yes" size-in-bits="32" alignment-in-bits="32" id="9cac1fee" />
<typedef-decl name="int64_t" type-id="0c9942d2" id="9da381c4" />
<function-type size-in-bits="64" id="9efbfb11"><parameter type-id="eaa32e2f" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="942eb9a9" size-in-bits="64" id="9f6202a5" />
<qualified-type-def type-id="3df3151a" const="yes" id="9fc1942a" />
<type-decl name="double" size-in-bits="64" id="a0eb0f08" />
<typedef-decl name="sheaf_sparse" type-id="cdf334e3" id="a1b5b86e" />
<typedef-decl name="sheaf_batch" type-id="69783191" id="a1d8e586" />
<enum-decl name="sheaf_memory" id="a55e1e51"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_HOST" value="0" /><enumerator name="SHEAF_DEVICE" value="1" /></enum-decl>
<typedef-decl name="sheaf_allocator" type-id="d196e868" id="a58b8903" />
<pointer-type-def type-id="c80c3491" size-in-bits="64" id="a6370261" />
<class-decl name="sheaf_context" is-struct="yes" is-declaration-only="yes" id="a6cdbf66" />
<type-decl name="char" size-in-bits="8" id="a84c031d" />
<typedef-decl name="sheaf_triangle" type-id="3417a366" id="ad605512" />
<typedef-decl name="sheaf_ordering" type-id="94931982" id="aee903ae" />
<class-decl name="sheaf_reflectors" is-struct="yes" is-declaration-only="yes" id="afdd90d6" />
<typedef-decl name="sheaf_norm_kind" type-id="510034b3" id="b1832f1f" />
<enum-decl name="sheaf_method" id="b1e5023b"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_GMRES" value="0" /><enumerator name="SHEAF_BICGSTAB" value="1" /><enumerator name="SHEAF_CG" value="2" /></enum-decl>
<typedef-decl name="sheaf_method" type-id="b1e5023b" id="b3316467" />
<qualified-type-def type-id="d8caedc3" const="yes" id="b4ac82f3" />
<typedef-decl name="size_t" type-id="f0981eeb" id="b59d7dce" />
<qualified-type-def type-id="c536c2be" const="yes" id="b5bafece" />
<pointer-type-def type-id="d7e2595f" size-in-bits="64" id="b5e9e44c" />
<class-decl name="sheaf_krylov_options" size-in-bits="384" is-struct="yes" visibility="default" id="b641d343"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="method" type-id="b3316467" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="has_guess" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="tolerance" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="most_iterations" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="restart" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="progress" type-id="06d84f59" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="user" type-id="eaa32e2f" /></data-member></class-decl>
<pointer-type-def type-id="9efbfb11" size-in-bits="64" id="b9b212f5" />
<enum-decl name="sheaf_direction" id="ba57d1ab"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_FORWARD" value="151" /><enumerator name="SHEAF_BACKWARD" value="152" /></enum-decl>
<pointer-type-def type-id="bf4ddebe" size-in-bits="64" id="bb9562fc" />
<qualified-type-def type-id="d7e2595f" const="yes" id="bbac1b2f" />
<class-decl name="sheaf_krylov_result" size-in-bits="192" is-struct="yes" visibility="default" id="bf1764ee"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="iterations" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="residual" type-id="a0eb0f08" /></data-member></class-decl>
<qualified-type-def type-id="a1b5b86e" const="yes" id="bf4ddebe" />
<enum-decl name="sheaf_diagonal" id="bf62c549"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_NON_UNIT" value="131" /><enumerator name="SHEAF_UNIT" value="132" /></enum-decl>
<function-type size-in-bits="64" id="c039af2e"><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><return type-id="48b5725f" /></function-type>
<qualified-type-def type-id="1f526493" const="yes" id="c1351128" />
<qualified-type-def type-id="7aad66ea" const="yes" id="c1b5247a" />
<function-type size-in-bits="64" id="c29b8c0c"><parameter type-id="eaa32e2f" /><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-type>
<pointer-type-def type-id="32cf32db" size-in-bits="64" id="c3c9707f" />
<function-type size-in-bits="64" id="c3d2ee5d"><parameter type-id="eaa32e2f" /><parameter type-id="3ff5601b" /><parameter type-id="a0eb0f08" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="0d2e5c2f" size-in-bits="64" id="c4fadbdf" />
<pointer-type-def type-id="b5e9e44c" size-in-bits="64" id="c5328c92" />
<typedef-decl name="sheaf_leaf" type-id="f9e381db" id="c536c2be" />
<enum-decl name="sheaf_tolerance_kind" id="c718bfa4"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_ABSOLUTE" value="185" /><enumerator name="SHEAF_RELATIVE" value="186" /></enum-decl>
<enum-decl name="sheaf_type" id="c7fa01c6"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_F32" value="1" /><enumerator name="SHEAF_F64" value="2" /><enumerator name="SHEAF_C64" value="3" /><enumerator name="SHEAF_C128" value="4" /><enumerator name="SHEAF_I32" value="5" /></enum-decl>
<qualified-type-def type-id="f0e9ed6d" const="yes" id="c80a145d" />
<qualified-type-def type-id="a0eb0f08" const="yes" id="c80c3491" />
<function-type size-in-bits="64" id="ca4f66ef"><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="d5f16a2a" size-in-bits="64" id="cb09de00" />
<qualified-type-def type-id="50b3d4fc" const="yes" id="cb3c3167" />
<qualified-type-def type-id="1d76e2ba" const="yes" id="cb61db6a" />
<pointer-type-def type-id="9da381c4" size-in-bits="64" id="cb785ebf" />
<class-decl name="sheaf_sparse" size-in-bits="1536" is-struct="yes" visibility="default" id="cdf334e3"><data-member layout-offset-in-bits="0"><var-decl name="type" type-id="030a27fa" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="format" type-id="1dfcdf19" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="memory" type-id="f9683de5" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="order" type-id="dd217c72" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="index_bits" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="base" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="block" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="known" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="rows" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="cols" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="entries" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="width" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="count" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="stride" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="values" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="starts" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="768"><var-decl name="row_indices" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="832"><var-decl name="col_indices" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="896"><var-decl name="lengths" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="960"><var-decl name="storage" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="1024"><var-decl name="reserved" type-id="e9d3a943" /></data-member></class-decl>
<class-decl name="sheaf_allocator" size-in-bits="256" is-struct="yes" visibility="default" id="d196e868"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="allocate" type-id="0bc7c9b4" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="release" type-id="debb4ee8" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="user" type-id="eaa32e2f" /></data-member></class-decl>
<pointer-type-def type-id="75be0752" size-in-bits="64" id="d225c1e8" />
<pointer-type-def type-id="2fa64253" size-in-bits="64" id="d5f16a2a" />
<class-decl name="sheaf_direct_summary" size-in-bits="896" is-struct="yes" visibility="default" id="d7e21705"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="rows" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="systems" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="rank" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="ordering" type-id="aee903ae" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="row_order" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="col_order" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="entries" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="stored_entries" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="flops" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="supernodes" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="levels" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="768"><var-decl name="largest_front" type-id="9da381c4" /></data-member><data-member layout-offset-in-bits="832"><var-decl name="factor_bytes" type-id="9da381c4" /></data-member></class-decl>
<typedef-decl name="sheaf_reflectors" type-id="afdd90d6" id="d7e2595f" />
<typedef-decl name="sheaf_kernel" type-id="fa169c46" id="d8caedc3" />
<typedef-decl name="sheaf_transpose" type-id="7b373925" id="d8f565b1" />
<typedef-decl name="sheaf_order" type-id="14aca5ce" id="dd217c72" />
<pointer-type-def type-id="c039af2e" size-in-bits="64" id="debb4ee8" />
<pointer-type-def type-id="50b3d4fc" size-in-bits="64" id="e1180ce2" />
<qualified-type-def type-id="ffea84dc" const="yes" id="e179aa0c" />
<enum-decl name="sheaf_kernel_kind" id="e1888662"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_KERNEL_CALLBACK" value="0" /><enumerator name="SHEAF_KERNEL_LAPLACE" value="1" /><enumerator name="SHEAF_KERNEL_HELMHOLTZ" value="2" /><enumerator name="SHEAF_KERNEL_GAUSSIAN" value="3" /><enumerator name="SHEAF_KERNEL_EXPONENTIAL" value="4" /><enumerator name="SHEAF_KERNEL_MATERN" value="5" /></enum-decl>
<typedef-decl name="sheaf_kernel_kind" type-id="e1888662" id="e8b48fc6" />
<array-type-def dimensions="1" type-id="9da381c4" size-in-bits="512" id="e9d3a943"><subrange length="8" type-id="f0981eeb" id="56e0c0b1" /></array-type-def>
<typedef-decl name="sheaf_storage" type-id="fe088c23" id="ea6cff5f" />
<pointer-type-def type-id="48b5725f" size-in-bits="64" id="eaa32e2f" />
<pointer-type-def type-id="fc899975" size-in-bits="64" id="eb9c708d" />
<class-decl name="sheaf_entry_block" size-in-bits="256" is-struct="yes" visibility="default" id="ec4448c7"><data-member layout-offset-in-bits="0"><var-decl name="rows" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="cols" type-id="1f526493" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="values" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="row_count" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="col_count" type-id="3ff5601b" /></data-member></class-decl>
<qualified-type-def type-id="04b3d0a8" const="yes" id="ef4f7598" />
<typedef-decl name="sheaf_preconditioner" type-id="7ce97edf" id="ef9fea63" />
<pointer-type-def type-id="98118ea6" size-in-bits="64" id="efa36664" />
<qualified-type-def type-id="9da381c4" const="yes" id="f07b7694" />
<type-decl name="unsigned long int" size-in-bits="64" id="f0981eeb" />
<typedef-decl name="sheaf_hacapk_leaf" type-id="296d2cda" id="f0e9ed6d" />
<class-decl name="sheaf_sparse_provider" size-in-bits="192" is-struct="yes" visibility="default" id="f598d8e1"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="provide" type-id="7a16179f" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="user" type-id="eaa32e2f" /></data-member></class-decl>
<pointer-type-def type-id="b5bafece" size-in-bits="64" id="f95f40ec" />
<typedef-decl name="sheaf_memory" type-id="a55e1e51" id="f9683de5" />
<class-decl name="sheaf_leaf" size-in-bits="160" is-struct="yes" visibility="default" id="f9e381db"><data-member layout-offset-in-bits="0"><var-decl name="row" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="col" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="rows" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="cols" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="rank" type-id="3ff5601b" /></data-member></class-decl>
<class-decl name="sheaf_kernel" size-in-bits="512" is-struct="yes" visibility="default" id="fa169c46"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="kind" type-id="e8b48fc6" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="memory" type-id="f9683de5" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="fill" type-id="9f6202a5" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="user" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="length" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="smoothness" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="wavenumber" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="shift" type-id="a0eb0f08" /></data-member></class-decl>
<function-type size-in-bits="64" id="fa9a0b43"><parameter type-id="eaa32e2f" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-type>
<enum-decl name="sheaf_part" id="fc06c16f"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_PART_ALL" value="0" /><enumerator name="SHEAF_PART_LOWER" value="1" /><enumerator name="SHEAF_PART_UPPER" value="2" /><enumerator name="SHEAF_PART_DIAGONAL" value="3" /><enumerator name="SHEAF_PART_BELOW" value="4" /><enumerator name="SHEAF_PART_ABOVE" value="5" /></enum-decl>
<qualified-type-def type-id="9957d725" const="yes" id="fc899975" />
<enum-decl name="sheaf_storage" id="fe088c23"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_BY_COLUMNS" value="161" /><enumerator name="SHEAF_BY_ROWS" value="162" /></enum-decl>
<class-decl name="sheaf_conversion" size-in-bits="512" is-struct="yes" visibility="default" id="fedd9faf"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="format" type-id="1dfcdf19" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="trans" type-id="d8f565b1" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="part" type-id="667bc19b" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="order" type-id="dd217c72" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="index_bits" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="base" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="block" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="288"><var-decl name="alignment" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="diagonal_first" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="352"><var-decl name="with_row_indices" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="with_lengths" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="most_bytes" type-id="9da381c4" /></data-member></class-decl>
<typedef-decl name="sheaf_direct_summary" type-id="d7e21705" id="ff34e364" />
<typedef-decl name="sheaf_direct" type-id="76b829d6" id="ff54284b" />
<typedef-decl name="sheaf_sparse_plan" type-id="8e9820c7" id="ffea84dc" />
<function-decl name="sheaf_back_transform"><parameter type-id="50b3d4fc" /><parameter type-id="74ee88df" /><parameter type-id="4eb3b5b9" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_back_transform_contexts"><parameter type-id="3cc19c37" /><parameter type-id="3ff5601b" /><parameter type-id="74ee88df" /><parameter type-id="4eb3b5b9" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_back_transform_team"><parameter type-id="50b3d4fc" /><parameter type-id="874ad3d3" /><parameter type-id="74ee88df" /><parameter type-id="4eb3b5b9" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_batch_pointers"><parameter type-id="030a27fa" /><parameter type-id="7acd98a2" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="a1d8e586" /></function-decl>
<function-decl name="sheaf_batch_ragged"><parameter type-id="030a27fa" /><parameter type-id="7acd98a2" /><parameter type-id="1f526493" /><parameter type-id="1f526493" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="a1d8e586" /></function-decl>
<function-decl name="sheaf_batch_strided"><parameter type-id="030a27fa" /><parameter type-id="eaa32e2f" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="a1d8e586" /></function-decl>
<function-decl name="sheaf_batch_view"><parameter type-id="a1d8e586" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="a1d8e586" /></function-decl>
<function-decl name="sheaf_cholesky"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy_hermitian"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy_lines"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><parameter type-id="b59d7dce" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy_on_device"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy_to_device"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_copy_to_host"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_create"><parameter type-id="e1180ce2" /><parameter type-id="80f4b756" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_current_gpu"><return type-id="95e97e5e" /></function-decl>
<function-decl name="sheaf_destroy"><parameter type-id="50b3d4fc" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_det"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="eaa32e2f" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_device_description"><parameter type-id="eb9c708d" /><return type-id="80f4b756" /></function-decl>
<function-decl name="sheaf_device_name"><parameter type-id="eb9c708d" /><return type-id="80f4b756" /></function-decl>
<function-decl name="sheaf_direct_analyse"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="9da381c4" /><parameter type-id="d225c1e8" /><parameter type-id="14c570e2" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_check"><parameter type-id="50b3d4fc" /><parameter type-id="993f60fc" /><parameter type-id="887db9d1" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_describe"><parameter type-id="50b3d4fc" /><parameter type-id="57037d23" /><parameter type-id="9da381c4" /><parameter type-id="1c837d45" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_destroy"><parameter type-id="993f60fc" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_direct_factor"><parameter type-id="50b3d4fc" /><parameter type-id="993f60fc" /><parameter type-id="bb9562fc" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_memory"><parameter type-id="50b3d4fc" /><parameter type-id="57037d23" /><parameter type-id="cb785ebf" /><parameter type-id="cb785ebf" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_refactor"><parameter type-id="50b3d4fc" /><parameter type-id="993f60fc" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_direct_solve"><parameter type-id="50b3d4fc" /><parameter type-id="993f60fc" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="887db9d1" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh_band"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh_contexts"><parameter type-id="3cc19c37" /><parameter type-id="3ff5601b" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh_generalized"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh_range"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_eigh_team"><parameter type-id="50b3d4fc" /><parameter type-id="874ad3d3" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_event_create"><parameter type-id="50b3d4fc" /><parameter type-id="63e171df" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_event_destroy"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_event_record"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_event_synchronize"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_event_wait"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_fail"><parameter type-id="50b3d4fc" /><parameter type-id="492d10e4" /><parameter type-id="80f4b756" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_fill_pointers"><parameter type-id="50b3d4fc" /><parameter type-id="63e171df" /><parameter type-id="eaa32e2f" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_find_failure"><parameter type-id="50b3d4fc" /><parameter type-id="1f526493" /><parameter type-id="9da381c4" /><parameter type-id="7292109c" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_free"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_free_pinned"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_gemm"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_gemv"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_geqp3"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_geqrf"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_geqrt"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_getrf"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_getrf_nopivot"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_getrs"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_gpu_count"><return type-id="95e97e5e" /></function-decl>
<function-decl name="sheaf_herk"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="a0eb0f08" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_hmatrix_build"><parameter type-id="50b3d4fc" /><parameter type-id="030a27fa" /><parameter type-id="886f5af5" /><parameter type-id="886f5af5" /><parameter type-id="4491fb9b" /><parameter type-id="7dbbfc00" /><parameter type-id="cb09de00" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_hmatrix_describe"><parameter type-id="1d41576b" /><parameter type-id="963e1a49" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_hmatrix_destroy"><parameter type-id="d5f16a2a" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_hmatrix_import"><parameter type-id="50b3d4fc" /><parameter type-id="030a27fa" /><parameter type-id="3ff5601b" /><parameter type-id="1f526493" /><parameter type-id="5ede3755" /><parameter type-id="9da381c4" /><parameter type-id="cb09de00" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_hmatrix_multiply"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="d5f16a2a" /><parameter type-id="3c91cf34" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_hmatrix_solve"><parameter type-id="50b3d4fc" /><parameter type-id="d5f16a2a" /><parameter type-id="ef9fea63" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="efa36664" /><parameter type-id="15c0cfd4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_inverse"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_krylov_solve"><parameter type-id="50b3d4fc" /><parameter type-id="402829f0" /><parameter type-id="402829f0" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="874ad3d3" /><parameter type-id="efa36664" /><parameter type-id="15c0cfd4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_larfb"><parameter type-id="50b3d4fc" /><parameter type-id="4eb3b5b9" /><parameter type-id="d8f565b1" /><parameter type-id="7d38a2bf" /><parameter type-id="ea6cff5f" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_larft"><parameter type-id="50b3d4fc" /><parameter type-id="7d38a2bf" /><parameter type-id="ea6cff5f" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_last_error"><parameter type-id="eb9c708d" /><return type-id="80f4b756" /></function-decl>
<function-decl name="sheaf_laswp"><parameter type-id="50b3d4fc" /><parameter type-id="7d38a2bf" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_logdet"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_lstsq"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_make_current"><parameter type-id="50b3d4fc" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_malloc"><parameter type-id="50b3d4fc" /><parameter type-id="63e171df" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_malloc_pinned"><parameter type-id="50b3d4fc" /><parameter type-id="63e171df" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_norm"><parameter type-id="50b3d4fc" /><parameter type-id="b1832f1f" /><parameter type-id="3c91cf34" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_orgqr"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_ormqr"><parameter type-id="50b3d4fc" /><parameter type-id="4eb3b5b9" /><parameter type-id="d8f565b1" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_pinv"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="a0eb0f08" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_pinv_each"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="2011d5a0" /><parameter type-id="a6370261" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_potrf"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_potrs"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_qr"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_rank_each"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="2011d5a0" /><parameter type-id="a6370261" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_reflectors_destroy"><parameter type-id="b5e9e44c" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_reserve"><parameter type-id="50b3d4fc" /><parameter type-id="b59d7dce" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_set"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="7f009cca" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_set_allocator"><parameter type-id="50b3d4fc" /><parameter type-id="988c431b" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_set_stop_flag"><parameter type-id="50b3d4fc" /><parameter type-id="6d60f45d" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_set_stream"><parameter type-id="50b3d4fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_set_threads"><parameter type-id="50b3d4fc" /><parameter type-id="95e97e5e" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_shift_indices"><parameter type-id="50b3d4fc" /><parameter type-id="4aafb922" /><parameter type-id="3ff5601b" /><parameter type-id="9da381c4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_shift_pointers"><parameter type-id="50b3d4fc" /><parameter type-id="63e171df" /><parameter type-id="7acd98a2" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_solve"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_solve_positive"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_solve_triangular"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="74f87875" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_allocate"><parameter type-id="50b3d4fc" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_check"><parameter type-id="50b3d4fc" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_convert"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="6b0c25c0" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_convert_into"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="6b0c25c0" /><parameter type-id="237c2838" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_coo"><parameter type-id="030a27fa" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><return type-id="a1b5b86e" /></function-decl>
<function-decl name="sheaf_sparse_csc"><parameter type-id="030a27fa" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><return type-id="a1b5b86e" /></function-decl>
<function-decl name="sheaf_sparse_csr"><parameter type-id="030a27fa" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="9da381c4" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><return type-id="a1b5b86e" /></function-decl>
<function-decl name="sheaf_sparse_diagonal"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="eaa32e2f" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_free"><parameter type-id="50b3d4fc" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_multiply"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="3c91cf34" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_multiply_planned"><parameter type-id="50b3d4fc" /><parameter type-id="1886d9d2" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="3c91cf34" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_operator"><parameter type-id="bb9562fc" /><return type-id="7aad66ea" /></function-decl>
<function-decl name="sheaf_sparse_plan_bytes"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="bb9562fc" /><parameter type-id="cb785ebf" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_plan_destroy"><parameter type-id="0d2e5c2f" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_sparse_plan_multiply"><parameter type-id="50b3d4fc" /><parameter type-id="d8f565b1" /><parameter type-id="bb9562fc" /><parameter type-id="eaa32e2f" /><parameter type-id="c4fadbdf" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_plan_product"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="bb9562fc" /><parameter type-id="373be683" /><parameter type-id="c4fadbdf" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_plan_sum"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="bb9562fc" /><parameter type-id="373be683" /><parameter type-id="c4fadbdf" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_product"><parameter type-id="50b3d4fc" /><parameter type-id="1886d9d2" /><parameter type-id="bb9562fc" /><parameter type-id="bb9562fc" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_product_into"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="bb9562fc" /><parameter type-id="237c2838" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_solve"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="9da381c4" /><parameter type-id="d225c1e8" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="887db9d1" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_sum"><parameter type-id="50b3d4fc" /><parameter type-id="1886d9d2" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_sum_into"><parameter type-id="50b3d4fc" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="7f009cca" /><parameter type-id="bb9562fc" /><parameter type-id="237c2838" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_sparse_transfer"><parameter type-id="50b3d4fc" /><parameter type-id="bb9562fc" /><parameter type-id="f9683de5" /><parameter type-id="373be683" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_stream"><parameter type-id="eb9c708d" /><return type-id="eaa32e2f" /></function-decl>
<function-decl name="sheaf_svd"><parameter type-id="50b3d4fc" /><parameter type-id="51c590d6" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_svd_truncated"><parameter type-id="50b3d4fc" /><parameter type-id="3c91cf34" /><parameter type-id="a0eb0f08" /><parameter type-id="a0eb0f08" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="4aafb922" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_synchronize"><parameter type-id="50b3d4fc" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_syrk"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_team_agree"><parameter type-id="50b3d4fc" /><parameter type-id="874ad3d3" /><parameter type-id="492d10e4" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_threads"><parameter type-id="eb9c708d" /><return type-id="95e97e5e" /></function-decl>
<function-decl name="sheaf_tridiagonalize"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="c5328c92" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_tridiagonalize_band"><parameter type-id="50b3d4fc" /><parameter type-id="ad605512" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><parameter type-id="c5328c92" /><parameter type-id="4aafb922" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_trmm"><parameter type-id="50b3d4fc" /><parameter type-id="4eb3b5b9" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="74f87875" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_trsm"><parameter type-id="50b3d4fc" /><parameter type-id="4eb3b5b9" /><parameter type-id="ad605512" /><parameter type-id="d8f565b1" /><parameter type-id="74f87875" /><parameter type-id="7f009cca" /><parameter type-id="3c91cf34" /><parameter type-id="3c91cf34" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_type_size"><parameter type-id="030a27fa" /><return type-id="b59d7dce" /></function-decl>
<function-decl name="sheaf_use_blocking_stream"><parameter type-id="50b3d4fc" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_version"><return type-id="80f4b756" /></function-decl>
<function-decl name="sheaf_workspace_size"><parameter type-id="eb9c708d" /><return type-id="b59d7dce" /></function-decl>
</abi-instr>
</abi-corpus>
