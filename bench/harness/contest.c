#include "contest.h"

#include "../peers/gpu.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void openblas_set_num_threads(int threads);

/* After this many timed rounds, a peer is dropped if it takes FAR_BEHIND times as long as another, or
 * SLOW_RUN seconds. One that is far behind and takes VERY_SLOW_RUN is dropped after a single timed round. */
enum { MIN_ROUNDS = 2, FAR_BEHIND = 2 };
static const double SLOW_RUN = 0.05, VERY_SLOW_RUN = 0.1;

void append(char text[FAULT_SIZE], const char *format, ...)
{
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, FAULT_SIZE - length, format, arguments);
    va_end(arguments);
}

/* A call may have described its failure itself. */
static void record_failure(contender *who, int code)
{
    if (code != 0 && !who->fault[0] && who->ctx)
        append(who->fault, "%s", sheaf_last_error(who->ctx));
    if (code != 0 && !who->fault[0])
        append(who->fault, "failed with status %d", code);
}

/* The device is idle when the clock starts, so the host's share of a call counts. */
static double time_call(const testbed *bed, method how, contender *who, contender_call *call)
{
    sheaf_context *ctx = who->ctx ? who->ctx : bed->operands.ctx;
    const bool by_events = how.clock == DEVICE_CLOCK && bed->gpu;
    const clockid_t host_clock =
        bed->options.cpu_time && how.clock != WALL_CLOCK ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    if (by_events)
        gpu_start_clock(bed->gpu, sheaf_stream(ctx));
    const double start = by_events ? 0 : seconds_on(host_clock);
    const int code = call(who);
    const double seconds =
        by_events ? gpu_stop_clock(bed->gpu, sheaf_stream(ctx)) : seconds_on(host_clock) - start;

    record_failure(who, code);
    if (sheaf_synchronize(ctx) != SHEAF_OK || isnan(seconds))
        quit(EXIT_RESOURCES, "%s: the device failed in the call of %s: %s", bed->running, who->name,
             sheaf_last_error(ctx));
    return seconds;
}

static void run_once(const testbed *bed, method how, contender *who, bool counts)
{
    openblas_set_num_threads(who->ctx ? sheaf_threads(who->ctx) : 1);
    double seconds[MAX_STAGES] = {0}, sum = 0;
    for (int i = 0; i < MAX_STAGES && who->stages[i].call && !who->fault[0]; i++) {
        if (who->stages[i].prepare)
            record_failure(who, who->stages[i].prepare(who));
        if (!who->fault[0])
            seconds[i] = time_call(bed, how, who, who->stages[i].call);
        sum += seconds[i];
    }
    who->runs_done++;
    if (counts && sum < who->seconds) {
        who->seconds = sum;
        memcpy(who->stage_seconds, seconds, sizeof seconds);
    }
}

static bool is_slow(const contender *peer, const contender *best, int round)
{
    const bool is_far_behind = best && nanoseconds(peer) > FAR_BEHIND * nanoseconds(best);
    if (round < MIN_ROUNDS)
        return round > 0 && is_far_behind && peer->seconds > VERY_SLOW_RUN;
    return is_far_behind || peer->seconds > SLOW_RUN;
}

/* Round 0 is the warm-up. Contenders share their outputs, so each is checked straight after its last run. */
void take_turns(const testbed *bed, method how, contender *contenders, int count)
{
    bool has_left[MAX_CONTENDERS] = {false};
    for (int i = 0; i < count; i++)
        contenders[i].seconds = INFINITY;
    for (int round = how.warm_up == NO_WARM_UP ? 1 : 0; round <= how.runs; round++) {
        for (int i = 0; i < count; i++) {
            contender *who = &contenders[i];
            if (has_left[i] || who->fault[0])
                continue;
            const bool is_peer = !who->ctx;
            run_once(bed, how, who, round > 0 || (is_peer && how.warm_up == WARM_UP_COUNTS_FOR_PEERS));
            has_left[i] = round == how.runs || (is_peer && how.drops_slow_peers &&
                                                is_slow(who, best_peer(contenders, count), round));
            if ((has_left[i] || how.checks_every_run) && who->check && !who->fault[0])
                who->check(who);
        }
    }
    for (contender *who = contenders; who < contenders + count; who++)
        if (who->close)
            who->close(who);
}

const contender *best_peer(const contender *contenders, int count)
{
    const contender *best = NULL;
    for (const contender *who = contenders; who < contenders + count; who++)
        if (!who->ctx && !who->fault[0] && (!best || nanoseconds(who) < nanoseconds(best)))
            best = who;
    return best;
}
