<abi-corpus version="2.1" soname="libsheaf_magma.so.0"><elf-function-symbols><elf-symbol name="magma_c_csr_mtx" />
<elf-symbol name="magma_c_spmv" />
<elf-symbol name="magma_ccopymatrix" />
<elf-symbol name="magma_ccopymatrix_async" />
<elf-symbol name="magma_ccopyvector" />
<elf-symbol name="magma_ccopyvector_async" />
<elf-symbol name="magma_ccsrget" />
<elf-symbol name="magma_ccsrget_gpu" />
<elf-symbol name="magma_ccsrset" />
<elf-symbol name="magma_ccsrset_gpu" />
<elf-symbol name="magma_ccuspaxpy" />
<elf-symbol name="magma_ccuspmm" />
<elf-symbol name="magma_cdisplace_pointers" />
<elf-symbol name="magma_cgemm_batched" />
<elf-symbol name="magma_cgeqrf_batched" />
<elf-symbol name="magma_cgeqrf_expert_batched" />
<elf-symbol name="magma_cgesv_batched" />
<elf-symbol name="magma_cgetmatrix" />
<elf-symbol name="magma_cgetmatrix_async" />
<elf-symbol name="magma_cgetrf_batched" />
<elf-symbol name="magma_cgetrf_nopiv_batched" />
<elf-symbol name="magma_cgetrf_nopiv_vbatched" />
<elf-symbol name="magma_cgetrf_vbatched" />
<elf-symbol name="magma_cgetri_outofplace_batched" />
<elf-symbol name="magma_cgetrs_batched" />
<elf-symbol name="magma_cgetvector" />
<elf-symbol name="magma_cgetvector_async" />
<elf-symbol name="magma_clarfb_gemm_batched" />
<elf-symbol name="magma_clarfb_gpu_gemm" />
<elf-symbol name="magma_clarft_batched" />
<elf-symbol name="magma_cmalloc" />
<elf-symbol name="magma_cmalloc_cpu" />
<elf-symbol name="magma_cmalloc_pinned" />
<elf-symbol name="magma_cmconvert" />
<elf-symbol name="magma_cmfree" />
<elf-symbol name="magma_cmtransfer" />
<elf-symbol name="magma_copymatrix" />
<elf-symbol name="magma_copymatrix_async" />
<elf-symbol name="magma_copyvector" />
<elf-symbol name="magma_copyvector_async" />
<elf-symbol name="magma_cposv_batched" />
<elf-symbol name="magma_cpotrf_batched" />
<elf-symbol name="magma_cpotrf_vbatched" />
<elf-symbol name="magma_cpotrs_batched" />
<elf-symbol name="magma_cset_pointer" />
<elf-symbol name="magma_csetmatrix" />
<elf-symbol name="magma_csetmatrix_async" />
<elf-symbol name="magma_csetvector" />
<elf-symbol name="magma_csetvector_async" />
<elf-symbol name="magma_cvinit" />
<elf-symbol name="magma_d_csr_mtx" />
<elf-symbol name="magma_d_spmv" />
<elf-symbol name="magma_dcopymatrix" />
<elf-symbol name="magma_dcopymatrix_async" />
<elf-symbol name="magma_dcopyvector" />
<elf-symbol name="magma_dcopyvector_async" />
<elf-symbol name="magma_dcsrget" />
<elf-symbol name="magma_dcsrget_gpu" />
<elf-symbol name="magma_dcsrset" />
<elf-symbol name="magma_dcsrset_gpu" />
<elf-symbol name="magma_dcuspaxpy" />
<elf-symbol name="magma_dcuspmm" />
<elf-symbol name="magma_ddisplace_pointers" />
<elf-symbol name="magma_dgemm_batched" />
<elf-symbol name="magma_dgeqrf_batched" />
<elf-symbol name="magma_dgeqrf_expert_batched" />
<elf-symbol name="magma_dgesv_batched" />
<elf-symbol name="magma_dgetmatrix" />
<elf-symbol name="magma_dgetmatrix_async" />
<elf-symbol name="magma_dgetrf_batched" />
<elf-symbol name="magma_dgetrf_nopiv_batched" />
<elf-symbol name="magma_dgetrf_nopiv_vbatched" />
<elf-symbol name="magma_dgetrf_vbatched" />
<elf-symbol name="magma_dgetri_outofplace_batched" />
<elf-symbol name="magma_dgetrs_batched" />
<elf-symbol name="magma_dgetvector" />
<elf-symbol name="magma_dgetvector_async" />
<elf-symbol name="magma_dlarfb_gemm_batched" />
<elf-symbol name="magma_dlarfb_gpu_gemm" />
<elf-symbol name="magma_dlarft_batched" />
<elf-symbol name="magma_dmalloc" />
<elf-symbol name="magma_dmalloc_cpu" />
<elf-symbol name="magma_dmalloc_pinned" />
<elf-symbol name="magma_dmconvert" />
<elf-symbol name="magma_dmfree" />
<elf-symbol name="magma_dmtransfer" />
<elf-symbol name="magma_dposv_batched" />
<elf-symbol name="magma_dpotrf_batched" />
<elf-symbol name="magma_dpotrf_vbatched" />
<elf-symbol name="magma_dpotrs_batched" />
<elf-symbol name="magma_dset_pointer" />
<elf-symbol name="magma_dsetmatrix" />
<elf-symbol name="magma_dsetmatrix_async" />
<elf-symbol name="magma_dsetvector" />
<elf-symbol name="magma_dsetvector_async" />
<elf-symbol name="magma_dvinit" />
<elf-symbol name="magma_event_create" />
<elf-symbol name="magma_event_destroy" />
<elf-symbol name="magma_event_record" />
<elf-symbol name="magma_event_sync" />
<elf-symbol name="magma_finalize" />
<elf-symbol name="magma_free" />
<elf-symbol name="magma_free_cpu" />
<elf-symbol name="magma_free_pinned" />
<elf-symbol name="magma_getdevice" />
<elf-symbol name="magma_getmatrix" />
<elf-symbol name="magma_getmatrix_async" />
<elf-symbol name="magma_getvector" />
<elf-symbol name="magma_getvector_async" />
<elf-symbol name="magma_icopymatrix" />
<elf-symbol name="magma_icopymatrix_async" />
<elf-symbol name="magma_icopyvector" />
<elf-symbol name="magma_icopyvector_async" />
<elf-symbol name="magma_idisplace_pointers" />
<elf-symbol name="magma_igetmatrix" />
<elf-symbol name="magma_igetmatrix_async" />
<elf-symbol name="magma_igetvector" />
<elf-symbol name="magma_igetvector_async" />
<elf-symbol name="magma_imalloc" />
<elf-symbol name="magma_imalloc_cpu" />
<elf-symbol name="magma_imalloc_pinned" />
<elf-symbol name="magma_index_copymatrix" />
<elf-symbol name="magma_index_copymatrix_async" />
<elf-symbol name="magma_index_copyvector" />
<elf-symbol name="magma_index_copyvector_async" />
<elf-symbol name="magma_index_getmatrix" />
<elf-symbol name="magma_index_getmatrix_async" />
<elf-symbol name="magma_index_getvector" />
<elf-symbol name="magma_index_getvector_async" />
<elf-symbol name="magma_index_malloc" />
<elf-symbol name="magma_index_malloc_cpu" />
<elf-symbol name="magma_index_malloc_pinned" />
<elf-symbol name="magma_index_setmatrix" />
<elf-symbol name="magma_index_setmatrix_async" />
<elf-symbol name="magma_index_setvector" />
<elf-symbol name="magma_index_setvector_async" />
<elf-symbol name="magma_init" />
<elf-symbol name="magma_iset_pointer" />
<elf-symbol name="magma_isetmatrix" />
<elf-symbol name="magma_isetmatrix_async" />
<elf-symbol name="magma_isetvector" />
<elf-symbol name="magma_isetvector_async" />
<elf-symbol name="magma_malloc" />
<elf-symbol name="magma_malloc_cpu" />
<elf-symbol name="magma_malloc_pinned" />
<elf-symbol name="magma_print_environment" />
<elf-symbol name="magma_queue_create" />
<elf-symbol name="magma_queue_create_from_cuda" />
<elf-symbol name="magma_queue_destroy" />
<elf-symbol name="magma_queue_get_cuda_stream" />
<elf-symbol name="magma_queue_sync" />
<elf-symbol name="magma_queue_wait_event" />
<elf-symbol name="magma_s_csr_mtx" />
<elf-symbol name="magma_s_spmv" />
<elf-symbol name="magma_scopymatrix" />
<elf-symbol name="magma_scopymatrix_async" />
<elf-symbol name="magma_scopyvector" />
<elf-symbol name="magma_scopyvector_async" />
<elf-symbol name="magma_scsrget" />
<elf-symbol name="magma_scsrget_gpu" />
<elf-symbol name="magma_scsrset" />
<elf-symbol name="magma_scsrset_gpu" />
<elf-symbol name="magma_scuspaxpy" />
<elf-symbol name="magma_scuspmm" />
<elf-symbol name="magma_sdisplace_pointers" />
<elf-symbol name="magma_setdevice" />
<elf-symbol name="magma_setmatrix" />
<elf-symbol name="magma_setmatrix_async" />
<elf-symbol name="magma_setvector" />
<elf-symbol name="magma_setvector_async" />
<elf-symbol name="magma_sgemm_batched" />
<elf-symbol name="magma_sgeqrf_batched" />
<elf-symbol name="magma_sgeqrf_expert_batched" />
<elf-symbol name="magma_sgesv_batched" />
<elf-symbol name="magma_sgetmatrix" />
<elf-symbol name="magma_sgetmatrix_async" />
<elf-symbol name="magma_sgetrf_batched" />
<elf-symbol name="magma_sgetrf_nopiv_batched" />
<elf-symbol name="magma_sgetrf_nopiv_vbatched" />
<elf-symbol name="magma_sgetrf_vbatched" />
<elf-symbol name="magma_sgetri_outofplace_batched" />
<elf-symbol name="magma_sgetrs_batched" />
<elf-symbol name="magma_sgetvector" />
<elf-symbol name="magma_sgetvector_async" />
<elf-symbol name="magma_slarfb_gemm_batched" />
<elf-symbol name="magma_slarfb_gpu_gemm" />
<elf-symbol name="magma_slarft_batched" />
<elf-symbol name="magma_smalloc" />
<elf-symbol name="magma_smalloc_cpu" />
<elf-symbol name="magma_smalloc_pinned" />
<elf-symbol name="magma_smconvert" />
<elf-symbol name="magma_smfree" />
<elf-symbol name="magma_smtransfer" />
<elf-symbol name="magma_sposv_batched" />
<elf-symbol name="magma_spotrf_batched" />
<elf-symbol name="magma_spotrf_vbatched" />
<elf-symbol name="magma_spotrs_batched" />
<elf-symbol name="magma_sset_pointer" />
<elf-symbol name="magma_ssetmatrix" />
<elf-symbol name="magma_ssetmatrix_async" />
<elf-symbol name="magma_ssetvector" />
<elf-symbol name="magma_ssetvector_async" />
<elf-symbol name="magma_strerror" />
<elf-symbol name="magma_svinit" />
<elf-symbol name="magma_sync_wtime" />
<elf-symbol name="magma_wtime" />
<elf-symbol name="magma_z_csr_mtx" />
<elf-symbol name="magma_z_spmv" />
<elf-symbol name="magma_zcopymatrix" />
<elf-symbol name="magma_zcopymatrix_async" />
<elf-symbol name="magma_zcopyvector" />
<elf-symbol name="magma_zcopyvector_async" />
<elf-symbol name="magma_zcsrget" />
<elf-symbol name="magma_zcsrget_gpu" />
<elf-symbol name="magma_zcsrset" />
<elf-symbol name="magma_zcsrset_gpu" />
<elf-symbol name="magma_zcuspaxpy" />
<elf-symbol name="magma_zcuspmm" />
<elf-symbol name="magma_zdisplace_pointers" />
<elf-symbol name="magma_zgemm_batched" />
<elf-symbol name="magma_zgeqrf_batched" />
<elf-symbol name="magma_zgeqrf_expert_batched" />
<elf-symbol name="magma_zgesv_batched" />
<elf-symbol name="magma_zgetmatrix" />
<elf-symbol name="magma_zgetmatrix_async" />
<elf-symbol name="magma_zgetrf_batched" />
<elf-symbol name="magma_zgetrf_nopiv_batched" />
<elf-symbol name="magma_zgetrf_nopiv_vbatched" />
<elf-symbol name="magma_zgetrf_vbatched" />
<elf-symbol name="magma_zgetri_outofplace_batched" />
<elf-symbol name="magma_zgetrs_batched" />
<elf-symbol name="magma_zgetvector" />
<elf-symbol name="magma_zgetvector_async" />
<elf-symbol name="magma_zlarfb_gemm_batched" />
<elf-symbol name="magma_zlarfb_gpu_gemm" />
<elf-symbol name="magma_zlarft_batched" />
<elf-symbol name="magma_zmalloc" />
<elf-symbol name="magma_zmalloc_cpu" />
<elf-symbol name="magma_zmalloc_pinned" />
<elf-symbol name="magma_zmconvert" />
<elf-symbol name="magma_zmfree" />
<elf-symbol name="magma_zmtransfer" />
<elf-symbol name="magma_zposv_batched" />
<elf-symbol name="magma_zpotrf_batched" />
<elf-symbol name="magma_zpotrf_vbatched" />
<elf-symbol name="magma_zpotrs_batched" />
<elf-symbol name="magma_zset_pointer" />
<elf-symbol name="magma_zsetmatrix" />
<elf-symbol name="magma_zsetmatrix_async" />
<elf-symbol name="magma_zsetvector" />
<elf-symbol name="magma_zsetvector_async" />
<elf-symbol name="magma_zvinit" />
<elf-symbol name="magmablas_cgemm_batched" />
<elf-symbol name="magmablas_cgemm_batched_strided" />
<elf-symbol name="magmablas_cgemm_vbatched" />
<elf-symbol name="magmablas_cgemm_vbatched_max" />
<elf-symbol name="magmablas_cgemm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_cgemm_vbatched_nocheck" />
<elf-symbol name="magmablas_cgemv_batched" />
<elf-symbol name="magmablas_cgemv_vbatched" />
<elf-symbol name="magmablas_cgemv_vbatched_max" />
<elf-symbol name="magmablas_cgemv_vbatched_max_nocheck" />
<elf-symbol name="magmablas_cgemv_vbatched_nocheck" />
<elf-symbol name="magmablas_clacpy" />
<elf-symbol name="magmablas_clacpy_batched" />
<elf-symbol name="magmablas_claset" />
<elf-symbol name="magmablas_claset_batched" />
<elf-symbol name="magmablas_ctrsm_batched" />
<elf-symbol name="magmablas_ctrsm_vbatched" />
<elf-symbol name="magmablas_ctrsm_vbatched_max" />
<elf-symbol name="magmablas_ctrsm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_ctrsm_vbatched_nocheck" />
<elf-symbol name="magmablas_dgemm_batched" />
<elf-symbol name="magmablas_dgemm_batched_strided" />
<elf-symbol name="magmablas_dgemm_vbatched" />
<elf-symbol name="magmablas_dgemm_vbatched_max" />
<elf-symbol name="magmablas_dgemm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_dgemm_vbatched_nocheck" />
<elf-symbol name="magmablas_dgemv_batched" />
<elf-symbol name="magmablas_dgemv_vbatched" />
<elf-symbol name="magmablas_dgemv_vbatched_max" />
<elf-symbol name="magmablas_dgemv_vbatched_max_nocheck" />
<elf-symbol name="magmablas_dgemv_vbatched_nocheck" />
<elf-symbol name="magmablas_dlacpy" />
<elf-symbol name="magmablas_dlacpy_batched" />
<elf-symbol name="magmablas_dlaset" />
<elf-symbol name="magmablas_dlaset_batched" />
<elf-symbol name="magmablas_dtrsm_batched" />
<elf-symbol name="magmablas_dtrsm_vbatched" />
<elf-symbol name="magmablas_dtrsm_vbatched_max" />
<elf-symbol name="magmablas_dtrsm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_dtrsm_vbatched_nocheck" />
<elf-symbol name="magmablas_sgemm_batched" />
<elf-symbol name="magmablas_sgemm_batched_strided" />
<elf-symbol name="magmablas_sgemm_vbatched" />
<elf-symbol name="magmablas_sgemm_vbatched_max" />
<elf-symbol name="magmablas_sgemm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_sgemm_vbatched_nocheck" />
<elf-symbol name="magmablas_sgemv_batched" />
<elf-symbol name="magmablas_sgemv_vbatched" />
<elf-symbol name="magmablas_sgemv_vbatched_max" />
<elf-symbol name="magmablas_sgemv_vbatched_max_nocheck" />
<elf-symbol name="magmablas_sgemv_vbatched_nocheck" />
<elf-symbol name="magmablas_slacpy" />
<elf-symbol name="magmablas_slacpy_batched" />
<elf-symbol name="magmablas_slaset" />
<elf-symbol name="magmablas_slaset_batched" />
<elf-symbol name="magmablas_strsm_batched" />
<elf-symbol name="magmablas_strsm_vbatched" />
<elf-symbol name="magmablas_strsm_vbatched_max" />
<elf-symbol name="magmablas_strsm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_strsm_vbatched_nocheck" />
<elf-symbol name="magmablas_zgemm_batched" />
<elf-symbol name="magmablas_zgemm_batched_strided" />
<elf-symbol name="magmablas_zgemm_vbatched" />
<elf-symbol name="magmablas_zgemm_vbatched_max" />
<elf-symbol name="magmablas_zgemm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_zgemm_vbatched_nocheck" />
<elf-symbol name="magmablas_zgemv_batched" />
<elf-symbol name="magmablas_zgemv_vbatched" />
<elf-symbol name="magmablas_zgemv_vbatched_max" />
<elf-symbol name="magmablas_zgemv_vbatched_max_nocheck" />
<elf-symbol name="magmablas_zgemv_vbatched_nocheck" />
<elf-symbol name="magmablas_zlacpy" />
<elf-symbol name="magmablas_zlacpy_batched" />
<elf-symbol name="magmablas_zlaset" />
<elf-symbol name="magmablas_zlaset_batched" />
<elf-symbol name="magmablas_ztrsm_batched" />
<elf-symbol name="magmablas_ztrsm_vbatched" />
<elf-symbol name="magmablas_ztrsm_vbatched_max" />
<elf-symbol name="magmablas_ztrsm_vbatched_max_nocheck" />
<elf-symbol name="magmablas_ztrsm_vbatched_nocheck" />
</elf-function-symbols>
<abi-instr address-size="64" path="public" language="LANG_C11"><typedef-decl name="magma_storage_t" type-id="a3ef7758" id="01c8248c" />
<pointer-type-def type-id="eb3404b3" size-in-bits="64" id="03c0b696" />
<pointer-type-def type-id="657c5668" size-in-bits="64" id="04bbc9e6" />
<pointer-type-def type-id="20f43441" size-in-bits="64" id="075513f9" />
<enum-decl name="magma_bool_t" naming-typedef-id="b16fa1fd" id="0f8d9359"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaFalse" value="0" /><enumerator name="MagmaTrue" value="1" /></enum-decl>
<pointer-type-def type-id="17c45783" size-in-bits="64" id="1315ff0b" />
<qualified-type-def type-id="8083b1a5" const="yes" id="1323b395" />
<pointer-type-def type-id="49b68620" size-in-bits="64" id="145501be" />
<class-decl name="magma_c_matrix" size-in-bits="768" is-struct="yes" visibility="default" id="1493fe3c"><data-member layout-offset-in-bits="0"><var-decl name="storage_type" type-id="01c8248c" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="memory_location" type-id="ba36ed52" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="fill_mode" type-id="ae14ae91" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="num_rows" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="num_cols" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="true_nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="max_nnz_row" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="ownership" type-id="b16fa1fd" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="" type-id="ac5ab595" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="" type-id="ac5ab596" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="" type-id="ac5ab597" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="" type-id="ac5ab598" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="blocksize" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="608"><var-decl name="numblocks" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="alignment" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="672"><var-decl name="major" type-id="9a139529" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="ld" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="736"><var-decl name="sheaf_known" type-id="67952e30" /></data-member></class-decl>
<typedef-decl name="magmaDoubleComplex" type-id="7d609969" id="15ad3b90" />
<qualified-type-def type-id="eb3404b3" const="yes" id="17c45783" />
<pointer-type-def type-id="e972d0f2" size-in-bits="64" id="1d11fc23" />
<qualified-type-def type-id="1315ff0b" const="yes" id="1eae1340" />
<class-decl name="magmaFloatComplex" size-in-bits="64" is-struct="yes" visibility="default" id="20914210"><data-member layout-offset-in-bits="0"><var-decl name="x" type-id="a6c45d85" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="y" type-id="a6c45d85" /></data-member></class-decl>
<class-decl name="CUstream_st" is-struct="yes" is-declaration-only="yes" id="20f43441" />
<enum-decl name="magma_storev_t" naming-typedef-id="d09406d4" id="25341fe8"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaColumnwise" value="401" /><enumerator name="MagmaRowwise" value="402" /></enum-decl>
<enum-decl name="magma_order_t" naming-typedef-id="9a139529" id="2874ce2d"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaRowMajor" value="101" /><enumerator name="MagmaColMajor" value="102" /></enum-decl>
<class-decl name="magma_z_matrix" size-in-bits="768" is-struct="yes" visibility="default" id="2b99ac5d"><data-member layout-offset-in-bits="0"><var-decl name="storage_type" type-id="01c8248c" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="memory_location" type-id="ba36ed52" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="fill_mode" type-id="ae14ae91" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="num_rows" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="num_cols" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="true_nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="max_nnz_row" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="ownership" type-id="b16fa1fd" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="" type-id="ac5ab59b" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="" type-id="ac5ab596" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="" type-id="ac5ab597" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="" type-id="ac5ab598" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="blocksize" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="608"><var-decl name="numblocks" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="alignment" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="672"><var-decl name="major" type-id="9a139529" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="ld" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="736"><var-decl name="sheaf_known" type-id="67952e30" /></data-member></class-decl>
<pointer-type-def type-id="1315ff0b" size-in-bits="64" id="2ca0a0f3" />
<pointer-type-def type-id="574c1cc4" size-in-bits="64" id="2f482302" />
<qualified-type-def type-id="bc47ccdc" const="yes" id="316a9347" />
<pointer-type-def type-id="a6c45d85" size-in-bits="64" id="361f7a7d" />
<pointer-type-def type-id="316a9347" size-in-bits="64" id="37c61497" />
<class-decl name="cublasContext" is-struct="yes" is-declaration-only="yes" id="3a9b9e56" />
<pointer-type-def type-id="89a5e994" size-in-bits="64" id="3d9147ad" />
<pointer-type-def type-id="47294617" size-in-bits="64" id="42f99207" />
<pointer-type-def type-id="67952e30" size-in-bits="64" id="47294617" />
<type-decl name="void" id="48b5725f" />
<qualified-type-def type-id="67952e30" const="yes" id="49b68620" />
<pointer-type-def type-id="e273f076" size-in-bits="64" id="54782899" />
<pointer-type-def type-id="7408d286" size-in-bits="64" id="55e3a4c4" />
<class-decl name="cusparseContext" is-struct="yes" is-declaration-only="yes" id="574c1cc4" />
<enum-decl name="magma_side_t" naming-typedef-id="dd859962" id="574ed9a6"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaLeft" value="141" /><enumerator name="MagmaRight" value="142" /></enum-decl>
<pointer-type-def type-id="bc47ccdc" size-in-bits="64" id="5b07a742" />
<class-decl name="magma_d_matrix" size-in-bits="768" is-struct="yes" visibility="default" id="5eae4b53"><data-member layout-offset-in-bits="0"><var-decl name="storage_type" type-id="01c8248c" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="memory_location" type-id="ba36ed52" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="fill_mode" type-id="ae14ae91" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="num_rows" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="num_cols" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="true_nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="max_nnz_row" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="ownership" type-id="b16fa1fd" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="" type-id="ac5ab599" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="" type-id="ac5ab596" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="" type-id="ac5ab597" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="" type-id="ac5ab598" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="blocksize" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="608"><var-decl name="numblocks" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="alignment" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="672"><var-decl name="major" type-id="9a139529" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="ld" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="736"><var-decl name="sheaf_known" type-id="67952e30" /></data-member></class-decl>
<pointer-type-def type-id="eaa32e2f" size-in-bits="64" id="63e171df" />
<pointer-type-def type-id="8083b1a5" size-in-bits="64" id="657c5668" />
<typedef-decl name="magma_c_matrix" type-id="1493fe3c" id="671ca325" />
<typedef-decl name="magma_int_t" type-id="95e97e5e" id="67952e30" />
<typedef-decl name="real_Double_t" type-id="a0eb0f08" id="6a7682f3" />
<pointer-type-def type-id="9b369e3e" size-in-bits="64" id="6afad97c" />
<pointer-type-def type-id="c3e37377" size-in-bits="64" id="6baed998" />
<qualified-type-def type-id="a6c45d85" const="yes" id="73f3791e" />
<pointer-type-def type-id="a0eb0f08" size-in-bits="64" id="7408d286" />
<qualified-type-def type-id="15ad3b90" const="yes" id="7726b640" />
<enum-decl name="magma_location_t" naming-typedef-id="ba36ed52" id="7acc22de"><underlying-type type-id="9cac1fee" /><enumerator name="Magma_CPU" value="571" /><enumerator name="Magma_DEV" value="572" /></enum-decl>
<class-decl name="magmaDoubleComplex" size-in-bits="128" is-struct="yes" visibility="default" id="7d609969"><data-member layout-offset-in-bits="0"><var-decl name="x" type-id="a0eb0f08" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="y" type-id="a0eb0f08" /></data-member></class-decl>
<class-decl name="magma_queue" is-struct="yes" is-declaration-only="yes" id="803fdcaa" />
<typedef-decl name="magma_index_t" type-id="95e97e5e" id="8083b1a5" />
<enum-decl name="magma_uplo_t" naming-typedef-id="ae14ae91" id="80d7c95d"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaUpper" value="121" /><enumerator name="MagmaLower" value="122" /><enumerator name="MagmaFull" value="123" /></enum-decl>
<pointer-type-def type-id="9b45d938" size-in-bits="64" id="80f4b756" />
<pointer-type-def type-id="c7cc51d1" size-in-bits="64" id="81a50e21" />
<pointer-type-def type-id="3a9b9e56" size-in-bits="64" id="83b9527c" />
<typedef-decl name="magma_ptr" type-id="eaa32e2f" id="865cd154" />
<typedef-decl name="magma_z_matrix" type-id="2b99ac5d" id="89a5e994" />
<pointer-type-def type-id="361f7a7d" size-in-bits="64" id="8a8d96f5" />
<pointer-type-def type-id="e05d6371" size-in-bits="64" id="8e036841" />
<pointer-type-def type-id="fbf128de" size-in-bits="64" id="90a3781c" />
<typedef-decl name="magma_diag_t" type-id="96fefdfa" id="956215d6" />
<type-decl name="int" size-in-bits="32" id="95e97e5e" />
<enum-decl name="magma_diag_t" naming-typedef-id="956215d6" id="96fefdfa"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaNonUnit" value="131" /><enumerator name="MagmaUnit" value="132" /></enum-decl>
<typedef-decl name="magma_order_t" type-id="2874ce2d" id="9a139529" />
<qualified-type-def type-id="a6370261" const="yes" id="9b369e3e" />
<qualified-type-def type-id="a84c031d" const="yes" id="9b45d938" />
<type-decl name="unnamed-enum-underlying-type-32" is-anonymous="yes" size-in-bits="32" alignment-in-bits="32" id="9cac1fee" />
<type-decl name="double" size-in-bits="64" id="a0eb0f08" />
<enum-decl name="magma_storage_t" naming-typedef-id="01c8248c" id="a3ef7758"><underlying-type type-id="9cac1fee" /><enumerator name="Magma_CSR" value="611" /><enumerator name="Magma_ELLPACKT" value="612" /><enumerator name="Magma_ELL" value="613" /><enumerator name="Magma_DENSE" value="614" /><enumerator name="Magma_BCSR" value="615" /><enumerator name="Magma_CSC" value="616" /><enumerator name="Magma_COO" value="618" /><enumerator name="Magma_ELLRT" value="619" /><enumerator name="Magma_SELLP" value="621" /><enumerator name="Magma_ELLD" value="622" /><enumerator name="Magma_CSRD" value="624" /><enumerator name="Magma_CSRL" value="627" /><enumerator name="Magma_CSRU" value="628" /><enumerator name="Magma_CSRCOO" value="629" /><enumerator name="Magma_CUCSR" value="630" /></enum-decl>
<pointer-type-def type-id="03c0b696" size-in-bits="64" id="a45fa9f4" />
<class-decl name="magma_s_matrix" size-in-bits="768" is-struct="yes" visibility="default" id="a46a9dac"><data-member layout-offset-in-bits="0"><var-decl name="storage_type" type-id="01c8248c" /></data-member><data-member layout-offset-in-bits="32"><var-decl name="memory_location" type-id="ba36ed52" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="fill_mode" type-id="ae14ae91" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="num_rows" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="num_cols" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="160"><var-decl name="nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="true_nnz" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="224"><var-decl name="max_nnz_row" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="ownership" type-id="b16fa1fd" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="" type-id="ac5ab59a" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="" type-id="ac5ab596" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="" type-id="ac5ab597" /></data-member><data-member layout-offset-in-bits="512"><var-decl name="" type-id="ac5ab598" /></data-member><data-member layout-offset-in-bits="576"><var-decl name="blocksize" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="608"><var-decl name="numblocks" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="640"><var-decl name="alignment" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="672"><var-decl name="major" type-id="9a139529" /></data-member><data-member layout-offset-in-bits="704"><var-decl name="ld" type-id="67952e30" /></data-member><data-member layout-offset-in-bits="736"><var-decl name="sheaf_known" type-id="67952e30" /></data-member></class-decl>
<pointer-type-def type-id="671ca325" size-in-bits="64" id="a629fbca" />
<pointer-type-def type-id="c80c3491" size-in-bits="64" id="a6370261" />
<type-decl name="float" size-in-bits="32" id="a6c45d85" />
<type-decl name="char" size-in-bits="8" id="a84c031d" />
<union-decl name="__anonymous_union__4" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab595"><data-member><var-decl name="val" type-id="03c0b696" /></data-member><data-member><var-decl name="dval" type-id="03c0b696" /></data-member></union-decl>
<union-decl name="__anonymous_union__1" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab596"><data-member><var-decl name="row" type-id="657c5668" /></data-member><data-member><var-decl name="drow" type-id="657c5668" /></data-member></union-decl>
<union-decl name="__anonymous_union__2" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab597"><data-member><var-decl name="rowidx" type-id="657c5668" /></data-member><data-member><var-decl name="drowidx" type-id="657c5668" /></data-member></union-decl>
<union-decl name="__anonymous_union__3" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab598"><data-member><var-decl name="col" type-id="657c5668" /></data-member><data-member><var-decl name="dcol" type-id="657c5668" /></data-member></union-decl>
<union-decl name="__anonymous_union__8" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab599"><data-member><var-decl name="val" type-id="7408d286" /></data-member><data-member><var-decl name="dval" type-id="7408d286" /></data-member></union-decl>
<union-decl name="__anonymous_union__12" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab59a"><data-member><var-decl name="val" type-id="361f7a7d" /></data-member><data-member><var-decl name="dval" type-id="361f7a7d" /></data-member></union-decl>
<union-decl name="__anonymous_union__" size-in-bits="64" is-anonymous="yes" visibility="default" id="ac5ab59b"><data-member><var-decl name="val" type-id="e05d6371" /></data-member><data-member><var-decl name="dval" type-id="e05d6371" /></data-member></union-decl>
<typedef-decl name="magma_uplo_t" type-id="80d7c95d" id="ae14ae91" />
<typedef-decl name="magma_bool_t" type-id="0f8d9359" id="b16fa1fd" />
<typedef-decl name="cusparseHandle_t" type-id="2f482302" id="b4906575" />
<typedef-decl name="size_t" type-id="f0981eeb" id="b59d7dce" />
<pointer-type-def type-id="1eae1340" size-in-bits="64" id="b6088fde" />
<typedef-decl name="magma_location_t" type-id="7acc22de" id="ba36ed52" />
<typedef-decl name="magma_trans_t" type-id="eed6a88b" id="bad81f5f" />
<pointer-type-def type-id="73f3791e" size-in-bits="64" id="bc47ccdc" />
<typedef-decl name="cudaStream_t" type-id="075513f9" id="c2c3d08c" />
<typedef-decl name="magma_event_t" type-id="f42181b7" id="c38c4cfd" />
<typedef-decl name="magma_device_t" type-id="95e97e5e" id="c3e37377" />
<qualified-type-def type-id="fbf128de" const="yes" id="c7cc51d1" />
<qualified-type-def type-id="a0eb0f08" const="yes" id="c80c3491" />
<typedef-decl name="cublasHandle_t" type-id="83b9527c" id="ca9ecb77" />
<typedef-decl name="magma_direct_t" type-id="e1fa3694" id="cdee1cc8" />
<pointer-type-def type-id="865cd154" size-in-bits="64" id="ce53d05f" />
<typedef-decl name="magma_storev_t" type-id="25341fe8" id="d09406d4" />
<pointer-type-def type-id="e00fadb5" size-in-bits="64" id="da1dae7a" />
<typedef-decl name="magma_side_t" type-id="574ed9a6" id="dd859962" />
<typedef-decl name="magma_s_matrix" type-id="a46a9dac" id="e00fadb5" />
<pointer-type-def type-id="1323b395" size-in-bits="64" id="e033f5ad" />
<pointer-type-def type-id="15ad3b90" size-in-bits="64" id="e05d6371" />
<enum-decl name="magma_direct_t" naming-typedef-id="cdee1cc8" id="e1fa3694"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaForward" value="391" /><enumerator name="MagmaBackward" value="392" /></enum-decl>
<typedef-decl name="magma_queue_t" type-id="f8e9afd8" id="e273f076" />
<typedef-decl name="magma_d_matrix" type-id="5eae4b53" id="e972d0f2" />
<pointer-type-def type-id="48b5725f" size-in-bits="64" id="eaa32e2f" />
<class-decl name="CUevent_st" is-struct="yes" is-declaration-only="yes" id="eb2dc9ef" />
<typedef-decl name="magmaFloatComplex" type-id="20914210" id="eb3404b3" />
<enum-decl name="magma_trans_t" naming-typedef-id="bad81f5f" id="eed6a88b"><underlying-type type-id="9cac1fee" /><enumerator name="MagmaNoTrans" value="111" /><enumerator name="MagmaTrans" value="112" /><enumerator name="MagmaConjTrans" value="113" /><enumerator name="Magma_ConjTrans" value="113" /></enum-decl>
<type-decl name="unsigned long int" size-in-bits="64" id="f0981eeb" />
<pointer-type-def type-id="a6370261" size-in-bits="64" id="f3989c11" />
<pointer-type-def type-id="eb2dc9ef" size-in-bits="64" id="f42181b7" />
<pointer-type-def type-id="803fdcaa" size-in-bits="64" id="f8e9afd8" />
<pointer-type-def type-id="7726b640" size-in-bits="64" id="fbf128de" />
<pointer-type-def type-id="c38c4cfd" size-in-bits="64" id="fef84670" />
<function-decl name="magma_c_csr_mtx"><parameter type-id="a629fbca" /><parameter type-id="80f4b756" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_c_spmv"><parameter type-id="eb3404b3" /><parameter type-id="671ca325" /><parameter type-id="671ca325" /><parameter type-id="eb3404b3" /><parameter type-id="671ca325" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccopymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ccopymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ccopyvector"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ccopyvector_async"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ccsrget"><parameter type-id="671ca325" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="a45fa9f4" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccsrget_gpu"><parameter type-id="671ca325" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="a45fa9f4" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccsrset"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="03c0b696" /><parameter type-id="a629fbca" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccsrset_gpu"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="03c0b696" /><parameter type-id="a629fbca" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccuspaxpy"><parameter type-id="03c0b696" /><parameter type-id="671ca325" /><parameter type-id="03c0b696" /><parameter type-id="671ca325" /><parameter type-id="a629fbca" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ccuspmm"><parameter type-id="671ca325" /><parameter type-id="671ca325" /><parameter type-id="a629fbca" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cdisplace_pointers"><parameter type-id="a45fa9f4" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cgeqrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgeqrf_expert_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgesv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cgetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cgetrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetrf_nopiv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetrf_nopiv_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetrf_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetri_outofplace_batched"><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetrs_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cgetvector"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cgetvector_async"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_clarfb_gemm_batched"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="2ca0a0f3" /><parameter type-id="67952e30" /><parameter type-id="2ca0a0f3" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_clarfb_gpu_gemm"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_clarft_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmalloc"><parameter type-id="a45fa9f4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmalloc_cpu"><parameter type-id="a45fa9f4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmalloc_pinned"><parameter type-id="a45fa9f4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmconvert"><parameter type-id="671ca325" /><parameter type-id="a629fbca" /><parameter type-id="01c8248c" /><parameter type-id="01c8248c" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmfree"><parameter type-id="a629fbca" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cmtransfer"><parameter type-id="671ca325" /><parameter type-id="a629fbca" /><parameter type-id="ba36ed52" /><parameter type-id="ba36ed52" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_copymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_copymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_copyvector"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_copyvector_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cposv_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cpotrf_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cpotrf_vbatched"><parameter type-id="ae14ae91" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cpotrs_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_cset_pointer"><parameter type-id="a45fa9f4" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_csetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_csetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_csetvector"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_csetvector_async"><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_cvinit"><parameter type-id="a629fbca" /><parameter type-id="ba36ed52" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_d_csr_mtx"><parameter type-id="1d11fc23" /><parameter type-id="80f4b756" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_d_spmv"><parameter type-id="a0eb0f08" /><parameter type-id="e972d0f2" /><parameter type-id="e972d0f2" /><parameter type-id="a0eb0f08" /><parameter type-id="e972d0f2" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcopymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dcopymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dcopyvector"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dcopyvector_async"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dcsrget"><parameter type-id="e972d0f2" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="55e3a4c4" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcsrget_gpu"><parameter type-id="e972d0f2" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="55e3a4c4" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcsrset"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="7408d286" /><parameter type-id="1d11fc23" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcsrset_gpu"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="7408d286" /><parameter type-id="1d11fc23" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcuspaxpy"><parameter type-id="7408d286" /><parameter type-id="e972d0f2" /><parameter type-id="7408d286" /><parameter type-id="e972d0f2" /><parameter type-id="1d11fc23" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dcuspmm"><parameter type-id="e972d0f2" /><parameter type-id="e972d0f2" /><parameter type-id="1d11fc23" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_ddisplace_pointers"><parameter type-id="55e3a4c4" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dgeqrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgeqrf_expert_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgesv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dgetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dgetrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetrf_nopiv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetrf_nopiv_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetrf_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetri_outofplace_batched"><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetrs_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dgetvector"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dgetvector_async"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dlarfb_gemm_batched"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="f3989c11" /><parameter type-id="67952e30" /><parameter type-id="f3989c11" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dlarfb_gpu_gemm"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dlarft_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmalloc"><parameter type-id="55e3a4c4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmalloc_cpu"><parameter type-id="55e3a4c4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmalloc_pinned"><parameter type-id="55e3a4c4" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmconvert"><parameter type-id="e972d0f2" /><parameter type-id="1d11fc23" /><parameter type-id="01c8248c" /><parameter type-id="01c8248c" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmfree"><parameter type-id="1d11fc23" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dmtransfer"><parameter type-id="e972d0f2" /><parameter type-id="1d11fc23" /><parameter type-id="ba36ed52" /><parameter type-id="ba36ed52" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dposv_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dpotrf_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dpotrf_vbatched"><parameter type-id="ae14ae91" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dpotrs_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_dset_pointer"><parameter type-id="55e3a4c4" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dsetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dsetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dsetvector"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dsetvector_async"><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_dvinit"><parameter type-id="1d11fc23" /><parameter type-id="ba36ed52" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_event_create"><parameter type-id="fef84670" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_event_destroy"><parameter type-id="c38c4cfd" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_event_record"><parameter type-id="c38c4cfd" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_event_sync"><parameter type-id="c38c4cfd" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_finalize"><return type-id="67952e30" /></function-decl>
<function-decl name="magma_free"><parameter type-id="865cd154" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_free_cpu"><parameter type-id="eaa32e2f" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_free_pinned"><parameter type-id="eaa32e2f" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_getdevice"><parameter type-id="6baed998" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_getmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_getmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_getvector"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_getvector_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_icopymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_icopymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_icopyvector"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_icopyvector_async"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_idisplace_pointers"><parameter type-id="42f99207" /><parameter type-id="42f99207" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_igetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_igetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_igetvector"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_igetvector_async"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_imalloc"><parameter type-id="42f99207" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_imalloc_cpu"><parameter type-id="42f99207" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_imalloc_pinned"><parameter type-id="42f99207" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_index_copymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_copymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_copyvector"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_copyvector_async"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_getmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_getmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_getvector"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_getvector_async"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_malloc"><parameter type-id="04bbc9e6" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_index_malloc_cpu"><parameter type-id="04bbc9e6" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_index_malloc_pinned"><parameter type-id="04bbc9e6" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_index_setmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_setmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_setvector"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_index_setvector_async"><parameter type-id="67952e30" /><parameter type-id="e033f5ad" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_init"><return type-id="67952e30" /></function-decl>
<function-decl name="magma_iset_pointer"><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_isetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_isetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_isetvector"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_isetvector_async"><parameter type-id="67952e30" /><parameter type-id="145501be" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_malloc"><parameter type-id="ce53d05f" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_malloc_cpu"><parameter type-id="63e171df" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_malloc_pinned"><parameter type-id="63e171df" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_print_environment"><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_queue_create"><parameter type-id="c3e37377" /><parameter type-id="54782899" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_queue_create_from_cuda"><parameter type-id="c3e37377" /><parameter type-id="c2c3d08c" /><parameter type-id="ca9ecb77" /><parameter type-id="b4906575" /><parameter type-id="54782899" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_queue_destroy"><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_queue_get_cuda_stream"><parameter type-id="e273f076" /><return type-id="c2c3d08c" /></function-decl>
<function-decl name="magma_queue_sync"><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_queue_wait_event"><parameter type-id="e273f076" /><parameter type-id="c38c4cfd" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_s_csr_mtx"><parameter type-id="da1dae7a" /><parameter type-id="80f4b756" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_s_spmv"><parameter type-id="a6c45d85" /><parameter type-id="e00fadb5" /><parameter type-id="e00fadb5" /><parameter type-id="a6c45d85" /><parameter type-id="e00fadb5" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scopymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_scopymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_scopyvector"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_scopyvector_async"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_scsrget"><parameter type-id="e00fadb5" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="8a8d96f5" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scsrget_gpu"><parameter type-id="e00fadb5" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="8a8d96f5" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scsrset"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="361f7a7d" /><parameter type-id="da1dae7a" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scsrset_gpu"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="361f7a7d" /><parameter type-id="da1dae7a" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scuspaxpy"><parameter type-id="361f7a7d" /><parameter type-id="e00fadb5" /><parameter type-id="361f7a7d" /><parameter type-id="e00fadb5" /><parameter type-id="da1dae7a" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_scuspmm"><parameter type-id="e00fadb5" /><parameter type-id="e00fadb5" /><parameter type-id="da1dae7a" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sdisplace_pointers"><parameter type-id="8a8d96f5" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_setdevice"><parameter type-id="c3e37377" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_setmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_setmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_setvector"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_setvector_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="eaa32e2f" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_sgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_sgeqrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgeqrf_expert_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgesv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_sgetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_sgetrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetrf_nopiv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetrf_nopiv_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetrf_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetri_outofplace_batched"><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetrs_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sgetvector"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_sgetvector_async"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_slarfb_gemm_batched"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="5b07a742" /><parameter type-id="67952e30" /><parameter type-id="5b07a742" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_slarfb_gpu_gemm"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_slarft_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smalloc"><parameter type-id="8a8d96f5" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smalloc_cpu"><parameter type-id="8a8d96f5" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smalloc_pinned"><parameter type-id="8a8d96f5" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smconvert"><parameter type-id="e00fadb5" /><parameter type-id="da1dae7a" /><parameter type-id="01c8248c" /><parameter type-id="01c8248c" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smfree"><parameter type-id="da1dae7a" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_smtransfer"><parameter type-id="e00fadb5" /><parameter type-id="da1dae7a" /><parameter type-id="ba36ed52" /><parameter type-id="ba36ed52" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sposv_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_spotrf_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_spotrf_vbatched"><parameter type-id="ae14ae91" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_spotrs_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sset_pointer"><parameter type-id="8a8d96f5" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ssetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ssetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ssetvector"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_ssetvector_async"><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_strerror"><parameter type-id="67952e30" /><return type-id="80f4b756" /></function-decl>
<function-decl name="magma_svinit"><parameter type-id="da1dae7a" /><parameter type-id="ba36ed52" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_sync_wtime"><parameter type-id="e273f076" /><return type-id="6a7682f3" /></function-decl>
<function-decl name="magma_wtime"><return type-id="6a7682f3" /></function-decl>
<function-decl name="magma_z_csr_mtx"><parameter type-id="3d9147ad" /><parameter type-id="80f4b756" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_z_spmv"><parameter type-id="15ad3b90" /><parameter type-id="89a5e994" /><parameter type-id="89a5e994" /><parameter type-id="15ad3b90" /><parameter type-id="89a5e994" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcopymatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zcopymatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zcopyvector"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zcopyvector_async"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zcsrget"><parameter type-id="89a5e994" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="8e036841" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcsrget_gpu"><parameter type-id="89a5e994" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="04bbc9e6" /><parameter type-id="04bbc9e6" /><parameter type-id="8e036841" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcsrset"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="e05d6371" /><parameter type-id="3d9147ad" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcsrset_gpu"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="657c5668" /><parameter type-id="657c5668" /><parameter type-id="e05d6371" /><parameter type-id="3d9147ad" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcuspaxpy"><parameter type-id="e05d6371" /><parameter type-id="89a5e994" /><parameter type-id="e05d6371" /><parameter type-id="89a5e994" /><parameter type-id="3d9147ad" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zcuspmm"><parameter type-id="89a5e994" /><parameter type-id="89a5e994" /><parameter type-id="3d9147ad" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zdisplace_pointers"><parameter type-id="8e036841" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zgeqrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgeqrf_expert_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgesv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zgetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zgetrf_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetrf_nopiv_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetrf_nopiv_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetrf_vbatched"><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="42f99207" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetri_outofplace_batched"><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetrs_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="42f99207" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zgetvector"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zgetvector_async"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zlarfb_gemm_batched"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="90a3781c" /><parameter type-id="67952e30" /><parameter type-id="90a3781c" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zlarfb_gpu_gemm"><parameter type-id="dd859962" /><parameter type-id="bad81f5f" /><parameter type-id="cdee1cc8" /><parameter type-id="d09406d4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zlarft_batched"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmalloc"><parameter type-id="8e036841" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmalloc_cpu"><parameter type-id="8e036841" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmalloc_pinned"><parameter type-id="8e036841" /><parameter type-id="b59d7dce" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmconvert"><parameter type-id="89a5e994" /><parameter type-id="3d9147ad" /><parameter type-id="01c8248c" /><parameter type-id="01c8248c" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmfree"><parameter type-id="3d9147ad" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zmtransfer"><parameter type-id="89a5e994" /><parameter type-id="3d9147ad" /><parameter type-id="ba36ed52" /><parameter type-id="ba36ed52" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zposv_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zpotrf_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zpotrf_vbatched"><parameter type-id="ae14ae91" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zpotrs_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magma_zset_pointer"><parameter type-id="8e036841" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zsetmatrix"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zsetmatrix_async"><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zsetvector"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zsetvector_async"><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magma_zvinit"><parameter type-id="3d9147ad" /><parameter type-id="ba36ed52" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="e273f076" /><return type-id="67952e30" /></function-decl>
<function-decl name="magmablas_cgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemm_batched_strided"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemm_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemm_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemm_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemm_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="b6088fde" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemv_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemv_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemv_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemv_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_cgemv_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_clacpy"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="1315ff0b" /><parameter type-id="67952e30" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_clacpy_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="b6088fde" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_claset"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="eb3404b3" /><parameter type-id="03c0b696" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_claset_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ctrsm_batched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="a45fa9f4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ctrsm_vbatched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ctrsm_vbatched_max"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ctrsm_vbatched_max_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ctrsm_vbatched_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="eb3404b3" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="a45fa9f4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_batched_strided"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemm_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="6afad97c" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemv_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemv_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemv_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemv_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dgemv_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dlacpy"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6370261" /><parameter type-id="67952e30" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dlacpy_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="6afad97c" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dlaset"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="a0eb0f08" /><parameter type-id="7408d286" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dlaset_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dtrsm_batched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="55e3a4c4" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dtrsm_vbatched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dtrsm_vbatched_max"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dtrsm_vbatched_max_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_dtrsm_vbatched_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a0eb0f08" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="55e3a4c4" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_batched_strided"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemm_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="37c61497" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemv_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemv_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemv_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemv_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_sgemv_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_slacpy"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="bc47ccdc" /><parameter type-id="67952e30" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_slacpy_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="37c61497" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_slaset"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="a6c45d85" /><parameter type-id="361f7a7d" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_slaset_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_strsm_batched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="8a8d96f5" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_strsm_vbatched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_strsm_vbatched_max"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_strsm_vbatched_max_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_strsm_vbatched_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="a6c45d85" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="8a8d96f5" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_batched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_batched_strided"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemm_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="81a50e21" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemv_batched"><parameter type-id="bad81f5f" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemv_vbatched"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemv_vbatched_max"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemv_vbatched_max_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zgemv_vbatched_nocheck"><parameter type-id="bad81f5f" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zlacpy"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="fbf128de" /><parameter type-id="67952e30" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zlacpy_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="81a50e21" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zlaset"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="15ad3b90" /><parameter type-id="e05d6371" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_zlaset_batched"><parameter type-id="ae14ae91" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ztrsm_batched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="8e036841" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ztrsm_vbatched"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ztrsm_vbatched_max"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ztrsm_vbatched_max_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="67952e30" /><parameter type-id="67952e30" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
<function-decl name="magmablas_ztrsm_vbatched_nocheck"><parameter type-id="dd859962" /><parameter type-id="ae14ae91" /><parameter type-id="bad81f5f" /><parameter type-id="956215d6" /><parameter type-id="47294617" /><parameter type-id="47294617" /><parameter type-id="15ad3b90" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="8e036841" /><parameter type-id="47294617" /><parameter type-id="67952e30" /><parameter type-id="e273f076" /><return type-id="48b5725f" /></function-decl>
</abi-instr>
</abi-corpus>
