#include "runtime/team.h"

#include <math.h>
#include <string.h>

sheaf_status team_check(sheaf_context *ctx, const char *function, const sheaf_team *team)
{
    if (team && (team->size < sizeof *team || !team->sum || !team->gather))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: the team lacks its size or one of its functions", function);
    if (team && (team->rank < 0 || team->rank >= team->count))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: the team has %d ranks, so none is number %d", function,
                    team->count, team->rank);
    return SHEAF_OK;
}

static sheaf_status exchanged(collective *m, int code)
{
    m->over = m->over || code;
    return code ? fail(m->ctx, SHEAF_CALLBACK_FAILED, "the team's exchange failed with code %d", code)
                : SHEAF_OK;
}

static sheaf_status add_up(collective *m, double *values, int64_t length)
{
    return exchanged(m, m->team->sum(m->team->user, values, length));
}

/* The largest of the ranks' values, or NaN, by sums alone and without an allocation that could fail. */
static sheaf_status find_largest(collective *m, double *value)
{
    enum { RUN = 512 };
    const double own = *value;
    for (int32_t first = 0; first < m->team->count; first += RUN) {
        double values[RUN] = {0};
        const int32_t length = min32(RUN, m->team->count - first), place = m->team->rank - first;
        if (place >= 0 && place < length)
            values[place] = own;
        TRY(add_up(m, values, length));
        for (int32_t i = 0; i < length; i++)
            *value = values[i] > *value || isnan(values[i]) ? values[i] : *value;
    }
    return SHEAF_OK;
}

static sheaf_status vote(collective *m, sheaf_status status)
{
    double failures = status != SHEAF_OK;
    TRY(add_up(m, &failures, 1));
    if (!failures)
        return SHEAF_OK;
    m->over = true;
    double first = status != SHEAF_OK ? -m->team->rank : -m->team->count;
    TRY(find_largest(m, &first));

    enum { LENGTH = sizeof m->ctx->message };
    char cause[LENGTH];
    double news[LENGTH + 1] = {0}; /* the message, and then the status */
    if (m->team->rank == -first) {
        for (size_t i = 0; m->ctx->message[i]; i++)
            news[i] = (unsigned char)m->ctx->message[i];
        news[LENGTH] = status;
    }
    TRY(add_up(m, news, LENGTH + 1));
    for (size_t i = 0; i < LENGTH; i++)
        cause[i] = (char)(unsigned char)news[i];
    const bool named = failures == m->team->count || !strncmp(cause, "rank ", 5);
    return named ? fail(m->ctx, (sheaf_status)news[LENGTH], "%s", cause)
                 : fail(m->ctx, (sheaf_status)news[LENGTH], "rank %d: %s", (int)-first, cause);
}

sheaf_status team_agree(collective *m)
{
    return m->team ? vote(m, SHEAF_OK) : SHEAF_OK;
}

sheaf_status team_sum(collective *m, double *values, int64_t length)
{
    TRY(team_agree(m));
    return m->team ? add_up(m, values, length) : SHEAF_OK;
}

sheaf_status team_gather(collective *m, void *all, const int32_t *starts, size_t element_size)
{
    TRY(team_agree(m));
    return m->team ? exchanged(m, m->team->gather(m->team->user, all, starts, element_size)) : SHEAF_OK;
}

sheaf_status team_largest(collective *m, double *value)
{
    TRY(team_agree(m));
    return m->team ? find_largest(m, value) : SHEAF_OK;
}

sheaf_status team_start_broadcast(collective *m, void *data, int64_t bytes)
{
    TRY(team_agree(m));
    return exchanged(m, m->team->start_broadcast(m->team->user, data, (size_t)bytes));
}

sheaf_status team_end_broadcast(collective *m)
{
    return exchanged(m, m->team->end_broadcast(m->team->user));
}

sheaf_status team_end(collective *m, sheaf_status status)
{
    return m->team && !m->over ? vote(m, status) : status;
}

sheaf_status sheaf_team_agree(sheaf_context *ctx, const sheaf_team *team, sheaf_status status)
{
    sheaf_context stand_in = {.message = "there is no context: ctx is NULL"};
    collective m = {.ctx = ctx ? ctx : &stand_in, .team = team};
    TRY(team_check(m.ctx, __func__, team));
    return team_end(&m, status);
}
