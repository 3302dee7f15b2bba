/* Solves by a team. */
#include "krylov/systems.h"
#include "runtime/context.h"
#include "support/threads.h"

enum { N = 40, RANKS = 3 };

typedef struct shared_solve {
    linear_system system;
    int32_t starts[RANKS + 1];
    int culprit;
    sheaf_krylov_result results[RANKS];
} shared_solve;

static linear_system share_of(const shared_solve *shared, const sheaf_team *team)
{
    linear_system s = shared->system;
    s.team = team;
    s.starts = shared->starts;
    return s;
}

static void solve_share(const test *self, const sheaf_team *team, void *job)
{
    shared_solve *shared = job;
    linear_system s = share_of(shared, team);
    expect_solved(self, &s);
    shared->results[team->rank] = s.result;
}

static void team_solves(const test *self)
{
    static const int32_t cuts[][2] = {{13, 27}, {0, 1}, {N, N}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < METHODS * 2; k++) {
        const int32_t *cut = cuts[(k + k / METHODS) % LENGTH(cuts)];
        name_case("%s %s, cut at %d and %d", self->name, method_names[k % METHODS], cut[0], cut[1]);
        shared_solve shared = {sample_system(self, &rng, k % METHODS, N, 2),
                               .starts = {0, cut[0], cut[1], N}};
        shared.system.options.restart = 6;
        if (k >= METHODS) {
            shared.system.preconditioner.entries = jacobi(self->type, shared.system.a.entries);
            shared.system.b = scaled(shared.system.b, is_single(self->type) ? 0x1p100 : 0x1p-900);
            shared.system.memory = SHEAF_HOST;
        }
        run_ranks(self, RANKS, solve_share, &shared);
        expect_solved(self, &shared.system);
        const sheaf_krylov_result *r = shared.results;
        for (int rank = 1; rank < RANKS; rank++)
            expect(r[rank].iterations == r->iterations && r[rank].residual == r->residual,
                   "the ranks disagree");
        expect(fabs((double)r->iterations - shared.system.result.iterations) <= 1,
               "the team takes %d iterations, one rank %d", r->iterations, shared.system.result.iterations);
    }
}

static void *no_memory(void *user, size_t bytes)
{
    (void)user;
    (void)bytes;
    return NULL;
}

static void release(void *user, void *memory)
{
    sheaf_context *ctx = user;
    ctx->backend->release(ctx, memory);
}

/* From now on the context can allocate nothing. */
static int exhaust(void *user, int32_t iteration, double residual)
{
    (void)iteration;
    (void)residual;
    sheaf_context *ctx = user;
    ctx->allocator = (sheaf_allocator){sizeof ctx->allocator, no_memory, release, ctx};
    return 0;
}

static void expect_all_fail(const test *self, const linear_system *good, linear_system *bad, bool culprit,
                            sheaf_status status, const char *words)
{
    linear_system s = culprit ? *bad : *good;
    expect_error(self->ctx, solve_system(self, &s), status, words);
    *bad = *good;
}

static void fail_on_one_rank(const test *self, const sheaf_team *team, void *job)
{
    const shared_solve *shared = job;
    const bool culprit = team->rank == shared->culprit;
    const linear_system good = share_of(shared, team);
    linear_system s = good;
#define FAILS(change, status, words) ((change), expect_all_fail(self, &good, &s, culprit, status, words))
    FAILS(s.options.restart = -1, SHEAF_BAD_ARGUMENT,
          shared->culprit ? "rank 2: sheaf_k" : "rank 0: sheaf_k");
    FAILS(s.options.tolerance = 0.5, SHEAF_BAD_ARGUMENT, "differs from rank 0 in options.tolerance");
    FAILS(s.options.progress = stop_at_two, SHEAF_CALLBACK_FAILED,
          "progress stopped the solve after iteration 2");
    FAILS(s.a = ((map){s.a.entries, 2, .fault = SHEAF_UNSUPPORTED}), SHEAF_UNSUPPORTED, "rank ");
    FAILS(s.preconditioner = ((map){s.preconditioner.entries, 3, .fault = SHEAF_CALLBACK_FAILED}),
          SHEAF_CALLBACK_FAILED, "the preconditioner failed");
    FAILS(s.a = ((map){s.a.entries, 2, .excess = NAN}), SHEAF_NO_CONVERGENCE, "not finite");
    expect_solved(self, &s);
    s = good;
    s.options.user = self->ctx;
    if (s.options.method == SHEAF_GMRES) /* the others allocate nothing on their way */
        FAILS(s.options.progress = exhaust, SHEAF_NO_MEMORY, "out of memory");
}

static void team_failures(const test *self)
{
    random_state rng = random_state_for(self);
    for (int k = 0; k < METHODS * 2; k++) {
        name_case("%s %s", self->name, method_names[k % METHODS]);
        shared_solve shared = {
            sample_system(self, &rng, k % METHODS, N, 1), {0, 25, 25, N}, .culprit = k % 2 * 2};
        shared.system.preconditioner.entries = jacobi(self->type, shared.system.a.entries);
        run_ranks(self, RANKS, fail_on_one_rank, &shared);
    }
}

void add_krylov_team_tests(void)
{
    add_for_types("krylov", "team-solves", team_solves);
    add_typed(NULL, "krylov", "team-failures", SHEAF_F64, team_failures);
}
