/* sheaf bem's check of its charges. A tolerance on the matrix is one on the charges only while the potentials
 * do not cancel, as those of a capacitor's plates do, and no body's charge is far under what the others'
 * potentials could put on it. Otherwise the system is solved again at a tighter tolerance. */
#ifndef SHEAF_CLI_CHARGES_H
#define SHEAF_CLI_CHARGES_H

#include "surface.h"

typedef struct charge_check {
    double tolerance; /* for the next solution, or 0 if the last one stands */
    double doubt;     /* if that one is not to be trusted, by what share its charges may be off; else 0 */
} charge_check;

/* Judges the densities that `matrix` has given at check->tolerance, with that residual. All ranks get the
 * verdict. */
bool charges_check(job *work, const surface *all, sheaf_hmatrix *matrix, double residual,
                   charge_check *check);

#endif
