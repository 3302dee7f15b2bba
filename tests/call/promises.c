/* Promises 1 to 3: never silently wrong, one bad matrix harms no other, and the same bits. */
#include "support/trial.h"

/* A size from each range in which kernels work in another way. The last is past the guarded back end's
 * limits. */
static const int ranges[][2] = {{1, 4}, {5, 8}, {9, 16}, {17, 32}, {33, 64}, {65, 128}, {129, 150}};
enum { RANGES = LENGTH(ranges), MOST_INDEPENDENT = 128 };

static int draw_size(random_state *rng, int range)
{
    const int *ends = ranges[range % RANGES];
    return ends[0] + draw_below(rng, ends[1] - ends[0] + 1);
}

/* One size from each range for each round. A GPU's limits are higher, so it gets one past them too; then 0.
 */
static int next_size(const test *self, random_state *rng, int turn)
{
    const int turns = RANGES * settings.rounds;
    if (turn < turns)
        return draw_size(rng, turn);
    return turn == turns && settings.device == ON_CUDA ? past_limits(self) : 0;
}

static int count_for(int size)
{
    return size <= 16 ? 19 : size <= 32 ? 9 : size <= 64 ? 4 : size <= 256 ? 2 : 1;
}

static void run_flavours(const test *self, flavour first, flavour last)
{
    random_state rng = random_state_for(self);
    for (int turn = 0, size; (size = next_size(self, &rng, turn)); turn++)
        for (flavour f = first; f <= last; f++) {
            /* Arithmetic on subnormal numbers is slow. */
            const int count = f == TIED ? count_for(size) : size > 32 ? 1 : 3;
            trial t = trial_draw(self, &rng, draw_below(&rng, 3), size, count);
            set_flavours(&t, f);
            trial_finish(&t);
        }
}

static void extreme_scales(const test *self)
{
    run_flavours(self, ENORMOUS, SUBNORMAL);
}

static void tied_pivots(const test *self)
{
    run_flavours(self, TIED, TIED);
}

static void bad_neighbours(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0, size; (size = next_size(self, &rng, turn)); turn++) {
        trial good = trial_draw(self, &rng, draw_below(&rng, 3), size, count_for(size) + 2);
        unshare(&good);
        trial mixed = trial_like(&good, good.count);
        mixed.remark = " among bad members";
        flavour next = draw_below(&rng, 3);
        for (int i = 0; i < mixed.count; i++) {
            mixed.problems[i] = good.problems[i];
            if (i % 4 != 1)
                mixed.problems[i].flavour = SINGULAR + next++ % 3;
        }
        bool same = trial_run(&good) && trial_run(&mixed);
        for (int i = 1; same && i < mixed.count; i += 4)
            same = expect_same_bits(&mixed, i, &good.problems[i]);
        trial_end(&mixed);
        trial_end(&good);
    }
}

static bool call_and_fetch(trial *t)
{
    return trial_upload(t) && expect_ok(t->ctx, trial_call(t)) && trial_fetch(t);
}

/* Also on a workspace that other calls have used. */
static void same_bits_again(const test *self)
{
    static const int sizes[] = {6, 19, 50, 140}, threads[] = {3, 1, 8};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(sizes); i++) {
        trial t = trial_draw(self, &rng, draw_below(&rng, 3), sizes[i], 3000 / (sizes[i] * sizes[i]) + 2);
        t.remark = " repeated with other threads";
        expect_ok(t.ctx, sheaf_set_threads(t.ctx, 1));
        bool same = trial_place(&t) && call_and_fetch(&t);
        problem *first = scratch(t.count * sizeof *first);
        for (int k = 0; k < t.count; k++)
            first[k] = t.problems[k];
        for (int turn = 0; same && turn < LENGTH(threads); turn++) {
            same = expect_ok(t.ctx, sheaf_set_threads(t.ctx, threads[turn])) && call_and_fetch(&t);
            for (int k = 0; same && k < t.count; k++)
                same = expect_same_bits(&t, k, &first[k]);
        }
        trial_end(&t);
    }
}

/* Puts the one member of `alone` in a longer batch. In a ragged one, the others have sizes up to `others`. */
static void compare_in_company(const trial *alone, random_state *rng, int count, int others)
{
    trial t = trial_like(alone, count);
    t.remark = " against the member alone";
    const int places[] = {draw_below(rng, count), count - 1};
    for (int i = 0; i < count; i++) {
        if (i == places[0] || i == places[1])
            continue;
        t.problems[i].seed = draw(rng);
        if (others)
            t.problems[i].shape =
                draw_shape(t.operation, rng, i ? draw_below(rng, min32(others, 40)) : others);
    }
    for (int s = 0; s < MOST_SLOTS; s++)
        if (others && t.operands[s].layout.ragged && t.operands[s].layout.addressing != STRIDED)
            t.operands[s].layout.slack = 100 * draw_below(rng, 3);
    if (trial_place(&t) && call_and_fetch(&t) && expect_same_bits(&t, places[0], alone->problems))
        expect_same_bits(&t, places[1], alone->problems);
    trial_end(&t);
}

static void same_bits_anywhere(const test *self)
{
    random_state rng = random_state_for(self);
    for (int range = 0; range < RANGES * settings.rounds; range++) {
        const int size = min32(draw_size(&rng, range), MOST_INDEPENDENT);
        const bool is_ragged = (range + self->type) % 2;
        trial alone = trial_draw(self, &rng, is_ragged ? RAGGED : draw_below(&rng, 2), size, 1);
        unshare(&alone);
        for (int s = 0; s < MOST_SLOTS; s++) {
            layout *l = &alone.operands[s].layout;
            l->terse = false; /* the kind of batch must not depend on the company */
            l->own_lds = l->ragged;
        }
        if (trial_run(&alone)) {
            compare_in_company(&alone, &rng, count_for(size) + 1, is_ragged ? 1 + draw_below(&rng, 150) : 0);
            if (size <= 8 || settings.device == ON_CUDA)
                compare_in_company(&alone, &rng, size <= 32 ? 300 : 20, is_ragged ? 12 : 0);
            /* These are long enough to be sorted, and to leave the kernels for short batches. */
            if (size <= 32 && settings.device == ON_CUDA)
                compare_in_company(&alone, &rng, 2100, is_ragged ? 32 : 0);
            if (size > 64 && self->operation == &gemv_operation && settings.device == ON_CUDA)
                compare_in_company(&alone, &rng, 600, is_ragged ? 128 : 0);
        }
        trial_end(&alone);
    }
}

void add_promise_tests(void)
{
    add_for_operations("extreme-scales", extreme_scales);
    add_for_operations("tied-pivots", tied_pivots);
    add_for_operations("bad-neighbours", bad_neighbours);
    add_for_operations("same-bits-again", same_bits_again);
    add_for_operations("same-bits-anywhere", same_bits_anywhere);
}
