<abi-corpus version="2.1" soname="libsheaf_mpi.so.0"><elf-function-symbols><elf-symbol name="sheaf_mpi_create" />
<elf-symbol name="sheaf_mpi_create_f" />
<elf-symbol name="sheaf_mpi_free_team" />
<elf-symbol name="sheaf_mpi_make_team" />
<elf-symbol name="sheaf_mpi_make_team_f" />
</elf-function-symbols>
<elf-variable-symbols><elf-symbol name="sheaf_mpi_world" size="24" type="object-type" />
</elf-variable-symbols>
<abi-instr address-size="64" path="public" language="LANG_C11"><typedef-decl name="MPI_Comm" type-id="ede5c707" id="0013bf71" />
<enum-decl name="sheaf_status" id="0510ee98"><underlying-type type-id="9cac1fee" /><enumerator name="SHEAF_OK" value="0" /><enumerator name="SHEAF_BAD_ARGUMENT" value="1" /><enumerator name="SHEAF_NO_MEMORY" value="2" /><enumerator name="SHEAF_NO_DEVICE" value="3" /><enumerator name="SHEAF_DEVICE_ERROR" value="4" /><enumerator name="SHEAF_UNSUPPORTED" value="5" /><enumerator name="SHEAF_NO_CONVERGENCE" value="6" /><enumerator name="SHEAF_CALLBACK_FAILED" value="7" /><enumerator name="SHEAF_STOPPED" value="8" /></enum-decl>
<typedef-decl name="__int64_t" type-id="95e97e5f" id="0c9942d2" />
<typedef-decl name="sheaf_world" type-id="ec9e06fd" id="19a3b406" />
<pointer-type-def type-id="922df12b" size-in-bits="64" id="1f526493" />
<function-type size-in-bits="64" id="32cf32db"><parameter type-id="eaa32e2f" /><parameter type-id="7408d286" /><parameter type-id="9da381c4" /><return type-id="95e97e5e" /></function-type>
<typedef-decl name="__int32_t" type-id="95e97e5e" id="33f57a65" />
<typedef-decl name="int32_t" type-id="33f57a65" id="3ff5601b" />
<pointer-type-def type-id="ca4f66ef" size-in-bits="64" id="40a3f6a3" />
<typedef-decl name="sheaf_team" type-id="52a019fe" id="42a7077b" />
<type-decl name="void" id="48b5725f" />
<typedef-decl name="sheaf_status" type-id="0510ee98" id="492d10e4" />
<pointer-type-def type-id="9957d725" size-in-bits="64" id="50b3d4fc" />
<class-decl name="sheaf_team" size-in-bits="960" is-struct="yes" visibility="default" id="52a019fe"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="rank" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="96"><var-decl name="count" type-id="3ff5601b" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="sum" type-id="c3c9707f" /></data-member><data-member layout-offset-in-bits="192"><var-decl name="gather" type-id="61293af9" /></data-member><data-member layout-offset-in-bits="256"><var-decl name="user" type-id="eaa32e2f" /></data-member><data-member layout-offset-in-bits="320"><var-decl name="start_broadcast" type-id="40a3f6a3" /></data-member><data-member layout-offset-in-bits="384"><var-decl name="end_broadcast" type-id="b9b212f5" /></data-member><data-member layout-offset-in-bits="448"><var-decl name="reserved" type-id="e9d3a943" /></data-member></class-decl>
<qualified-type-def type-id="19a3b406" const="yes" id="5ab88176" />
<pointer-type-def type-id="73fd161d" size-in-bits="64" id="61293af9" />
<function-type size-in-bits="64" id="73fd161d"><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="1f526493" /><parameter type-id="b59d7dce" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="a0eb0f08" size-in-bits="64" id="7408d286" />
<pointer-type-def type-id="eb07ae18" size-in-bits="64" id="78267d4a" />
<class-decl name="ompi_communicator_t" is-struct="yes" visibility="default" is-declaration-only="yes" id="7f6f351f" />
<pointer-type-def type-id="9b45d938" size-in-bits="64" id="80f4b756" />
<function-type size-in-bits="64" id="90a29e25"><parameter type-id="e7342c24" name="team" /><return type-id="48b5725f" /></function-type>
<qualified-type-def type-id="3ff5601b" const="yes" id="922df12b" />
<type-decl name="int" size-in-bits="32" id="95e97e5e" />
<type-decl name="long int" size-in-bits="64" id="95e97e5f" />
<typedef-decl name="sheaf_context" type-id="a6cdbf66" id="9957d725" />
<qualified-type-def type-id="a84c031d" const="yes" id="9b45d938" />
<type-decl name="unnamed-enum-underlying-type-32" is-anonymous="yes" size-in-bits="32" alignment-in-bits="32" id="9cac1fee" />
<typedef-decl name="int64_t" type-id="0c9942d2" id="9da381c4" />
<function-type size-in-bits="64" id="9efbfb11"><parameter type-id="eaa32e2f" /><return type-id="95e97e5e" /></function-type>
<type-decl name="double" size-in-bits="64" id="a0eb0f08" />
<pointer-type-def type-id="90a29e25" size-in-bits="64" id="a2a32cb9" />
<class-decl name="sheaf_context" is-struct="yes" is-declaration-only="yes" id="a6cdbf66" />
<type-decl name="char" size-in-bits="8" id="a84c031d" />
<typedef-decl name="size_t" type-id="f0981eeb" id="b59d7dce" />
<pointer-type-def type-id="9efbfb11" size-in-bits="64" id="b9b212f5" />
<pointer-type-def type-id="32cf32db" size-in-bits="64" id="c3c9707f" />
<function-type size-in-bits="64" id="ca4f66ef"><parameter type-id="eaa32e2f" /><parameter type-id="eaa32e2f" /><parameter type-id="b59d7dce" /><return type-id="95e97e5e" /></function-type>
<pointer-type-def type-id="50b3d4fc" size-in-bits="64" id="e1180ce2" />
<pointer-type-def type-id="42a7077b" size-in-bits="64" id="e7342c24" />
<array-type-def dimensions="1" type-id="9da381c4" size-in-bits="512" id="e9d3a943"><subrange length="8" type-id="f0981eeb" id="56e0c0b1" /></array-type-def>
<pointer-type-def type-id="48b5725f" size-in-bits="64" id="eaa32e2f" />
<function-type size-in-bits="64" id="eb07ae18"><parameter type-id="e1180ce2" /><parameter type-id="80f4b756" /><parameter type-id="e7342c24" /><return type-id="492d10e4" /></function-type>
<class-decl name="sheaf_world" size-in-bits="192" is-struct="yes" visibility="default" id="ec9e06fd"><data-member layout-offset-in-bits="0"><var-decl name="size" type-id="b59d7dce" /></data-member><data-member layout-offset-in-bits="64"><var-decl name="join" type-id="78267d4a" /></data-member><data-member layout-offset-in-bits="128"><var-decl name="leave" type-id="a2a32cb9" /></data-member></class-decl>
<pointer-type-def type-id="7f6f351f" size-in-bits="64" id="ede5c707" />
<type-decl name="unsigned long int" size-in-bits="64" id="f0981eeb" />
<function-decl name="sheaf_mpi_create"><parameter type-id="e1180ce2" /><parameter type-id="80f4b756" /><parameter type-id="0013bf71" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_mpi_create_f"><parameter type-id="e1180ce2" /><parameter type-id="80f4b756" /><parameter type-id="95e97e5e" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_mpi_free_team"><parameter type-id="e7342c24" /><return type-id="48b5725f" /></function-decl>
<function-decl name="sheaf_mpi_make_team"><parameter type-id="50b3d4fc" /><parameter type-id="0013bf71" /><parameter type-id="e7342c24" /><return type-id="492d10e4" /></function-decl>
<function-decl name="sheaf_mpi_make_team_f"><parameter type-id="50b3d4fc" /><parameter type-id="95e97e5e" /><parameter type-id="e7342c24" /><return type-id="492d10e4" /></function-decl>
<var-decl name="sheaf_mpi_world" type-id="5ab88176" mangled-name="sheaf_mpi_world" elf-symbol-id="sheaf_mpi_world" />
</abi-instr>
</abi-corpus>
