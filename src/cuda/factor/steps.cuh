/* Makes src/steps/ compile for the type of this compilation. */
#pragma once

#include "cuda/factor/kernels.cuh"

using real = real_of<compiled_type>;
constexpr bool IS_DOUBLE = sizeof(real) == 8, IS_COMPLEX = traits<compiled_type>::is_complex;
