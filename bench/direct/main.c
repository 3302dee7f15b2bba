/* sheaf-bench-direct: times the sparse direct solver. */
#include "../settings.h"
#include "trial.h"

#include <stdlib.h>

static const char description[] =
    "Times a refactorization and a refined solve in double, on the CPU beside UMFPACK or KLU, and checks "
    "each "
    "result.\v"
    "A value is nanoseconds for all the systems of a case.\n"
    "  direct/N^2, direct/N^3  the Kronecker sum of tridiag(-1.25, 2, -0.75) on a grid of side N\n"
    "  direct/N^2xCOUNT        COUNT such systems; also N^3\n"
    "  direct/isooctane        the systems in $SHEAF_DATA/matrices/batches/isooctane, repeated to 1,000; "
    "also\n"
    "                          gri30, dodecane_lu and ACTIVSg200\n"
    "One system also gives the rows direct.analyse, in nanoseconds, and direct.fill, the entries of L + "
    "U.\n\n"
    "Exit status: 0 all well; 1 a wrong result; 2 bad usage; 3 no memory, or no working device.";

static bool is_case(const char *word)
{
    return find_case(word, &(direct_case){0});
}

int main(int argc, char **argv)
{
    const settings given = read_settings(argc, argv, description, is_case);
    static testbed bed;
    open_testbed(&bed, &given);
    const csv results = csv_open(given.csv, bed.operands.ctx);
    int failures = 0;
    for (int k = 0; k < given.case_count; k++) {
        direct_case wanted;
        failures +=
            !find_case(given.cases[k], &wanted) || !run_trial(&bed, &wanted, !given.no_peer, &results);
    }
    csv_close(&results);
    close_testbed(&bed);
    return failures ? EXIT_WRONG : EXIT_SUCCESS;
}
