/* sheaf eig under mpirun: the ranks share the back-transformation of each large matrix. */
#ifndef SHEAF_CLI_EIG_RANKS_H
#define SHEAF_CLI_EIG_RANKS_H

#include "spectra.h"

bool eig_is_shared(const job *work, const spectra *all, int64_t member);

/* The leader shares members in turn, and then dismisses the others, which serve until then. */
bool eig_share(job *work, const spectra *all, int64_t member);
bool eig_dismiss(job *work);
bool eig_serve(job *work);

#endif
