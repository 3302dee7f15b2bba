/* Hands the rotations of a sweep in lanes to the rotation logs of members whose vectors lie apart. */
#ifndef SHEAF_CPU_SPECTRAL_LANES_ROTATION_LOGS_H
#define SHEAF_CPU_SPECTRAL_LANES_ROTATION_LOGS_H

#include "cpu/spectral/iterate.h"

typedef struct lane_turn {
    vector c, s;
} lane_turn;

typedef struct lane_logs {
    int count;
    bool bidiagonal;
    int32_t n;
    lane_turn *left_turns, *right_turns; /* of the last sweep */
    rotation_log logs[LANES];
    rotated left[LANES], right[LANES];
} lane_logs;

/* Late sweeps are short, so there is room for more of them than of full ones. */
enum { LISTED_SWEEPS = 4 * WAITING_LANE_SWEEPS };

INLINE size_t lane_turns_bytes(int32_t n)
{
    return (size_t)round_up((ptrdiff_t)WAITING_LANE_SWEEPS * n * (ptrdiff_t)sizeof(turn), 64);
}

INLINE size_t lane_log_bytes(int32_t n, bool bidiagonal)
{
    return LISTED_SWEEPS * sizeof(range) + (bidiagonal ? 2 : 1) * lane_turns_bytes(n);
}

INLINE rotation_log take_lane_log(char **scratch, int32_t n, bool bidiagonal, real *strip)
{
    rotation_log log = {.span = {n, 0}, .strip = strip};
    log.sweeps = take(scratch, LISTED_SWEEPS * sizeof(range));
    log.left = log.right = take(scratch, lane_turns_bytes(n));
    if (bidiagonal)
        log.left = take(scratch, lane_turns_bytes(n));
    return log;
}

static void work_off(lane_logs *all, int l)
{
    rotation_log *log = &all->logs[l];
    rotate_columns(&all->right[l], log, log->right);
    if (all->bidiagonal)
        rotate_columns(&all->left[l], log, log->left);
    log->sweep_count = log->turn_count = 0;
    log->span = (range){all->n, 0};
}

INLINE bool turns_nothing(const lane_logs *all, int l, int32_t i)
{
    const lane_turn *right = &all->right_turns[i], *left = all->bidiagonal ? &all->left_turns[i] : right;
    return right->c[l] == 1 && right->s[l] == 0 && left->c[l] == 1 && left->s[l] == 0;
}

/* Adding 0 removes the signs of zeros, which depend on the other lanes. */
INLINE void copy_lane_turns(turn *to, const lane_turn *from, int l, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        to[i] = (turn){from[i].c[l] + 0, from[i].s[l] + 0};
}

/* After a sweep that ended in row `end`. */
OUT_OF_LINE void hand_out_turns(lane_logs *all, int32_t end)
{
    for (int l = 0; l < all->count; l++) {
        int32_t low = 0, high = end;
        while (high > 0 && turns_nothing(all, l, high - 1))
            high--;
        if (!high)
            continue;
        while (turns_nothing(all, l, low))
            low++;
        rotation_log *log = &all->logs[l];
        if (log->sweep_count == LISTED_SWEEPS ||
            log->turn_count + (high - low) > (ptrdiff_t)WAITING_LANE_SWEEPS * all->n)
            work_off(all, l);
        copy_lane_turns(log->right + log->turn_count, all->right_turns + low, l, high - low);
        if (all->bidiagonal)
            copy_lane_turns(log->left + log->turn_count, all->left_turns + low, l, high - low);
        list_sweep(log, low, high);
    }
}

#endif
