/* The checks that the calls of sheaf/eigen.h share. */
#include "eigen/eigen.h"

#include <inttypes.h>

view single_member(view v, int64_t i)
{
    const member m = view_host_shape(&v, i);
    v = view_slice(v, i, 1);
    v.sizes = v.host_sizes = (size_arrays){0};
    v.selective = false;
    v.ld = v.row_major ? m.row_step : m.col_step;
    v.rows = m.rows;
    v.cols = m.cols;
    return v;
}

hermitian hermitian_of(view a, sheaf_triangle triangle, bool banded)
{
    const bool upper = triangle == SHEAF_UPPER;
    return (hermitian){upper && !banded ? view_adjoint(a) : a, a.cols, banded, upper};
}

sheaf_status check_known_sizes(const call *c)
{
    for (int k = 0; k < c->operand_count; k++)
        if (!view_has_host_shapes(&c->operands[k]))
            return refuse(c, "%s is ragged, and needs the host_* copies of its sizes", c->names[k]);
    return SHEAF_OK;
}

sheaf_status begin_hermitian(call *c, sheaf_context *ctx, const char *function, sheaf_triangle triangle,
                             const sheaf_batch *a, bool banded)
{
    TRY(call_begin(c, ctx, function, banded ? "band" : "a", a, READ));
    TRY(check_flag(c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_known_sizes(c));
    if (!banded)
        return check_square(c);
    for (int64_t i = 0; i < a->count; i++) {
        const member m = view_host_shape(c->operands, i);
        if (m.cols && !m.rows)
            return refuse(c, "band: matrix %" PRId64 " has no rows, but needs one for the diagonal", i);
    }
    return SHEAF_OK;
}

sheaf_status check_single(const call *c)
{
    const int64_t count = c->operands[0].count;
    return count == 1 ? check_known_sizes(c)
                      : refuse(c, "%s.count is %" PRId64 ", but must be 1", c->names[0], count);
}

sheaf_status check_range(const call *c, int64_t first, int64_t end, int32_t n)
{
    if (first < 0 || first > end || end > n)
        return refuse(c,
                      "the range is %" PRId64 " to %" PRId64 ", but needs 0 <= first <= end <= %d, the order",
                      first, end, n);
    return SHEAF_OK;
}

sheaf_status add_reals(call *c, const char *name, const sheaf_batch *batch, int64_t length)
{
    const view *v = &c->operands[c->operand_count];
    TRY(call_add_typed(c, name, batch, UPDATED, real_type(c->operands[0].type)));
    TRY(check_known_sizes(c));
    for (int64_t i = 0; i < v->count && length > 0; i++) {
        const member m = view_host_shape(v, i);
        if (m.rows < length || m.cols != 1)
            return refuse(c, "%s: matrix %" PRId64 " is %d×%d, but must be a column of at least %" PRId64,
                          name, i, m.rows, m.cols, length);
    }
    return SHEAF_OK;
}

sheaf_status check_broadcasts(sheaf_context *ctx, const char *function, const sheaf_team *team)
{
    if (!ctx)
        return SHEAF_BAD_ARGUMENT;
    TRY(team_check(ctx, function, team));
    if (!team || !team->start_broadcast || !team->end_broadcast)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: the team is NULL, or cannot broadcast", function);
    return SHEAF_OK;
}

sheaf_status learn_from_root(collective *m, double *facts, int count)
{
    for (int k = 0; k < count && !is_root(m); k++)
        facts[k] = 0;
    return team_sum(m, facts, count);
}
