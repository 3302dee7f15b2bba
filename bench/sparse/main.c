/* sheaf-bench-sparse: times products and sums of sparse matrices. */
#include "../settings.h"
#include "trial.h"

#include <stdlib.h>
#include <string.h>

static const char *const operation_names[SPARSE_OPERATIONS] = {"spmv", "spadd", "spgemm"};
static const char *const family_names[FAMILIES] = {"stencil7", "stencil27", "rmat"};
/* Up to these sizes, 32 bits count the entries. */
static const int largest_sizes[FAMILIES] = {670, 430, 27};

static const char description[] =
    "Times sparse matrices in double and sorted CSR, beside cuSPARSE on a GPU, and checks each result.\v"
    "A case is OPERATION/MATRIX, such as spgemm/stencil27:100, and its value is nanoseconds per call.\n"
    "  spmv         A times a vector\n"
    "  spadd        A plus its transpose: both steps, into arrays that exist\n"
    "  spgemm       A times A, likewise\n"
    "  stencil7:N   a 7-point stencil on a cube of side N, up to 670\n"
    "  stencil27:N  a 27-point stencil, up to 430\n"
    "  rmat:N       an R-MAT graph of 2^N nodes with 8 edges each, up to 27\n\n"
    "Exit status: 0 all well; 1 a wrong result; 2 bad usage; 3 no memory, or no working device.";

static bool find_case(const char *word, sparse_case *found)
{
    for (found->op = 0; found->op < SPARSE_OPERATIONS; found->op++)
        for (found->family = 0; found->family < FAMILIES; found->family++)
            for (found->size = 1; found->size <= largest_sizes[found->family]; found->size++) {
                snprintf(found->name, sizeof found->name, "%s/%s:%d", operation_names[found->op],
                         family_names[found->family], found->size);
                if (!strcmp(found->name, word))
                    return true;
            }
    return false;
}

static bool is_case(const char *word)
{
    return find_case(word, &(sparse_case){0});
}

int main(int argc, char **argv)
{
    const settings given = read_settings(argc, argv, description, is_case);
    static testbed bed;
    open_testbed(&bed, &given);
    const csv results = csv_open(given.csv, bed.operands.ctx);
    int failures = 0;
    for (int k = 0; k < given.case_count; k++) {
        sparse_case wanted;
        failures +=
            !find_case(given.cases[k], &wanted) || !run_trial(&bed, &wanted, !given.no_peer, &results);
    }
    csv_close(&results);
    close_testbed(&bed);
    return failures ? EXIT_WRONG : EXIT_SUCCESS;
}
