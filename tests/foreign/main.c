/* Makes the calls that reach the BLAS, METIS and AMD, in a program that has others of those. */
#include <math.h>
#include <sheaf/sheaf.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 500, EXIT_SKIPPED = 77 };

static sheaf_context *ctx;
static double matrix[N * N], result[N * N], vector[N];

static void expect(const char *what, sheaf_status status, const double *found, double due)
{
    if (status == SHEAF_OK && fabs(*found - due) <= 1e-10 * due)
        return;
    printf("WRONG: %s is %.17g, not %.17g, with status %d: %s\n", what, *found, due, status,
           sheaf_last_error(ctx));
    exit(EXIT_FAILURE);
}

/* The matrix with 2 on the diagonal and -1 beside it. */
static void solve_chain(sheaf_ordering ordering)
{
    const sheaf_sparse dense = {.type = SHEAF_F64,
                                .format = SHEAF_DENSE,
                                .rows = N,
                                .cols = N,
                                .entries = (int64_t)N * N,
                                .count = 1,
                                .index_bits = 32,
                                .values = matrix};
    const sheaf_conversion how = {.size = sizeof how, .format = SHEAF_CSR};
    const sheaf_direct_options options = {.size = sizeof options, .ordering = ordering};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, matrix, N, 1, 1);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, vector, N, 1, 1);
    sheaf_sparse a = {0};
    sheaf_direct_outcome outcome;
    vector[0] = 0;
    sheaf_status status = sheaf_sparse_convert(ctx, &dense, &how, &a);
    status = status ? status : sheaf_sparse_solve(ctx, &a, 1, &options, &b, &x, &outcome);
    expect("a solution", status, vector, 1);
    (void)sheaf_sparse_free(ctx, &a);
}

int main(void)
{
    if (!SHEAF_WITH_D)
        return EXIT_SKIPPED;
    if (sheaf_create(&ctx, "cpu") != SHEAF_OK)
        return EXIT_FAILURE;
    for (int e = 0; e < N * N; e++)
        matrix[e] = 2 * (e / N == e % N) - (abs(e / N - e % N) == 1);
    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, matrix, N, N, 1);
    const sheaf_batch c = sheaf_batch_strided(SHEAF_F64, result, N, N, 1);
    const sheaf_batch values = sheaf_batch_strided(SHEAF_F64, vector, N, 1, 1);
    const double largest = 2 + 2 * cos(acos(-1) / (N + 1));
    int32_t info = 0;

    expect("a product",
           sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &a, &a, sheaf_real(0), &c), result,
           5);
    expect("a value with vectors", sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, &c, &info), &vector[N - 1],
           largest);
    vector[N - 1] = 0;
    expect("a value", sheaf_eigh(ctx, SHEAF_LOWER, &a, &values, NULL, &info), &vector[N - 1], largest);
    solve_chain(SHEAF_ORDERING_METIS);
    solve_chain(SHEAF_ORDERING_AMD);
    sheaf_destroy(ctx);
    return EXIT_SUCCESS;
}
