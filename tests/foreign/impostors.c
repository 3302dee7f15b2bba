/* Another BLAS, LAPACK, METIS and AMD: names that Sheaf calls, and names that those libraries call within
 * themselves. Reaching one fails the test. */
#include <stdio.h>
#include <stdlib.h>

#define IMPOSTOR(name)                                                                                       \
    __attribute__((visibility("default"))) void name(void)                                                   \
    {                                                                                                        \
        (void)fputs("WRONG: the program's " #name " was called\n", stderr);                                  \
        _Exit(EXIT_FAILURE);                                                                                 \
    }

IMPOSTOR(dgemm_)
IMPOSTOR(dlamch_)
IMPOSTOR(dstedc_)
IMPOSTOR(libmetis__SetupCtrl)
IMPOSTOR(amd_l2)
IMPOSTOR(cblas_dgemm)
IMPOSTOR(dsterf_)
IMPOSTOR(dsyevd_)
IMPOSTOR(METIS_NodeNDP)
IMPOSTOR(METIS_SetDefaultOptions)
IMPOSTOR(amd_l_order)
