/* A picture of an H-matrix's leaves, coloured by rank. */
#ifndef SHEAF_CLI_PLOT_H
#define SHEAF_CLI_PLOT_H

#include "job/commands.h"

#include <stdio.h>

/* The matrix on a grid of side × side cells. */
typedef struct plot {
    int32_t side, count;
    sheaf_leaf *leaves; /* placed by cells, in the order of their ranks; released with free */
} plot;

/* Gathers the leaves from all ranks. A matrix with very many is sampled at the centres of a coarser grid. */
bool plot_collect(job *work, const sheaf_hmatrix_info *matrix, plot *picture);

/* False, with errno set, if the file fails. */
bool plot_write_svg(FILE *file, const sheaf_hmatrix_info *matrix, const plot *picture);

#endif
