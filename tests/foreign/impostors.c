/* Another BLAS, METIS and AMD: names that Sheaf calls, and names that those libraries call within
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
IMPOSTOR(dgemm_nn)
IMPOSTOR(dgemv_)
IMPOSTOR(dsymv_)
IMPOSTOR(dsyr2k_)
IMPOSTOR(dtrsm_)
IMPOSTOR(lsame_)
IMPOSTOR(libmetis__SetupCtrl)
IMPOSTOR(amd_l2)
IMPOSTOR(METIS_NodeNDP)
IMPOSTOR(METIS_SetDefaultOptions)
IMPOSTOR(amd_l_order)
