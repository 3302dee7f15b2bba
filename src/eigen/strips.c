/* The working copy of a Hermitian matrix. Strips take little more than half its memory, and each is an
 * ordinary operand of gemm. */
#include "eigen/eigen.h"

static int64_t cells_before(const strips *s, int64_t strip)
{
    return s->width * (strip * padded_ld(s->order) - s->width * (strip * (strip - 1) / 2));
}

/* With the zeros under it. */
static view whole_strip(const strips *s, int32_t first)
{
    const int32_t ld = padded_ld(s->order) - first;
    return matrix_at(s->type, s->memory + cells_before(s, first / s->width) * element_size(s->type), ld,
                     min32(s->width, s->order - first), ld);
}

int64_t strip_cells(const strips *s)
{
    const int32_t last = (s->order - 1) / s->width, cols = s->order - last * s->width;
    return divide_up(cells_before(s, last) + (int64_t)padded_ld(cols) * cols, BALANCED_CELLS) *
           BALANCED_CELLS;
}

view strip_from(const strips *s, int32_t row, int32_t col)
{
    const int32_t first = col - col % s->width;
    return view_block(whole_strip(s, first), row - first, col - first, s->order - row, REST);
}

sheaf_status load_strips(sheaf_context *ctx, const hermitian *a, const strips *s)
{
    for (int32_t first = 0; first < a->n; first += s->width) {
        const view to = view_block(strip_from(s, first, first), 0, 0, a->n - first, a->n - first);
        const view square = view_block(to, 0, 0, to.cols, REST);
        const eigen_job job = {.type = s->type, a->n, first, to.ld, to.values, .band = a->a, a->upper};
        TRY(a->banded ? take_steps(ctx, LOAD_BAND, &job, to.cols)
                      : copy_triangle(ctx, SHEAF_LOWER, view_block(a->a, first, first, REST, to.cols), to));
        TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = view_adjoint(square),
                                                           .b = square,
                                                           .below = KEPT,
                                                           .diagonal = MADE_REAL,
                                                           .above = COPIED}));
    }
    return SHEAF_OK;
}

sheaf_status extract_band(sheaf_context *ctx, const strips *s, void *band)
{
    const view all = matrix_at(s->type, band, BAND + 1, s->order, BAND_STEP + 1);
    for (int32_t first = 0; first < s->order; first += s->width) {
        const view strip = whole_strip(s, first);
        TRY(copy_whole(ctx, matrix_at(s->type, strip.values, BAND + 1, strip.cols, strip.ld + 1),
                       view_block(all, 0, first, REST, strip.cols)));
    }
    return SHEAF_OK;
}
