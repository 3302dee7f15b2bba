/* The numbers that options take. Each parse function exits after a bad one. */
#ifndef SHEAF_CLI_OPTION_NUMBERS_H
#define SHEAF_CLI_OPTION_NUMBERS_H

#include "options.h"

#include <argp.h>

/* NaN unless all of the argument is a number. */
double read_real(const char *argument);

int parse_threads(struct argp_state *state, const char *argument);
double parse_rcond(struct argp_state *state, const char *argument);
index_range parse_range(struct argp_state *state, const char *argument);

/* As Python writes it, or with an i: 2, 3j or 1-2j. */
sheaf_scalar parse_factor(struct argp_state *state, const char *option, const char *argument);

/* A unit of length, in metres. */
double parse_unit(struct argp_state *state, const char *argument);

#endif
