#include "plot.h"

#include "io/array.h"
#include "job/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    EXACT_LEAVES_MAX = 30000, /* under 2 MB, which a browser still draws at once */
    COARSE_SIDE = 1024,
    /* The page, in pixels. */
    SIDE = 1024,
    MARGIN = 20,
    HEADING = 50,
    LEGEND_WIDTH = 110,
    SWATCH = 24,
    OUTLINED_MIN = 6, /* an outline would hide a smaller leaf's colour */
    LEGEND_STEPS_MAX = 24,
};

/* The first cell whose centre lies in this row or a later one. */
static int32_t first_cell(int64_t row, int64_t rows, int64_t side)
{
    return (int32_t)((2 * row * side + rows - 1) / (2 * rows));
}

static sheaf_leaf on_grid(sheaf_leaf leaf, int32_t rows, int32_t side)
{
    const int32_t row = first_cell(leaf.row, rows, side), col = first_cell(leaf.col, rows, side);
    return (sheaf_leaf){row, col, first_cell(leaf.row + leaf.rows, rows, side) - row,
                        first_cell(leaf.col + leaf.cols, rows, side) - col, leaf.rank};
}

static int compare_leaves(const void *a, const void *b)
{
    const sheaf_leaf *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank - right->rank;
    return left->row != right->row ? left->row - right->row : left->col - right->col;
}

bool plot_collect(job *work, const sheaf_hmatrix_info *matrix, plot *picture)
{
    const bool is_exact = matrix->dense_leaves + matrix->low_rank_leaves <= EXACT_LEAVES_MAX;
    picture->side = is_exact ? matrix->rows : COARSE_SIDE;
    picture->leaves = io_allocate(is_exact ? matrix->leaf_count : COARSE_SIDE * COARSE_SIDE,
                                  sizeof(sheaf_leaf), "the plot", &work->error);
    if (!picture->leaves)
        return false;
    for (int64_t i = 0; i < matrix->leaf_count; i++) {
        const sheaf_leaf cells = on_grid(matrix->leaves[i], matrix->rows, picture->side);
        if (cells.rows > 0 && cells.cols > 0)
            picture->leaves[picture->count++] = cells;
    }
    if (!ranks_collect(work, (void **)&picture->leaves, &picture->count, sizeof(sheaf_leaf)))
        return false;
    qsort(picture->leaves, (size_t)picture->count, sizeof(sheaf_leaf), compare_leaves);
    return true;
}

/* As 0xRRGGBB: red if it is dense, and else from pale yellow through green to dark blue. */
static unsigned colour(int32_t rank, int32_t largest)
{
    static const double stops[][3] = {
        {250, 245, 190}, {150, 210, 150}, {50, 165, 180}, {35, 95, 170}, {15, 25, 85}};
    enum { LAST = sizeof stops / sizeof stops[0] - 1 };
    if (rank < 0)
        return 0xd7301f;
    const double place = largest > 0 ? (double)LAST * rank / largest : 0;
    const int below = place < LAST ? (int)place : LAST - 1;
    unsigned mixed = 0;
    for (int k = 0; k < 3; k++)
        mixed = mixed << 8 |
                (unsigned)lround(stops[below][k] + (place - below) * (stops[below + 1][k] - stops[below][k]));
    return mixed;
}

static void write_leaves(FILE *file, const plot *picture, int32_t largest)
{
    (void)fputs("<g id=\"leaves\">\n", file);
    for (const sheaf_leaf *leaf = picture->leaves, *end = leaf + picture->count; leaf < end;) {
        const int32_t rank = leaf->rank;
        (void)fprintf(file, "<g fill=\"#%06x\">", colour(rank, largest));
        if (rank < 0)
            (void)fputs("<title>dense</title>\n", file);
        else
            (void)fprintf(file, "<title>rank %d</title>\n", rank);
        for (; leaf < end && leaf->rank == rank; leaf++)
            (void)fprintf(file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n", leaf->col,
                          leaf->row, leaf->cols, leaf->rows);
        (void)fputs("</g>\n", file);
    }
    (void)fputs("</g>\n", file);
}

/* They come after all leaves, so that none covers its neighbour's. */
static void write_outlines(FILE *file, const plot *picture, double cell)
{
    (void)fprintf(file,
                  "<path fill=\"none\" stroke=\"#fff\" stroke-opacity=\"0.4\" stroke-width=\"%.4g\" d=\"",
                  1 / cell);
    for (const sheaf_leaf *leaf = picture->leaves; leaf < picture->leaves + picture->count; leaf++)
        if (fmin(leaf->rows, leaf->cols) * cell >= OUTLINED_MIN)
            (void)fprintf(file, "M%d %dh%dv%dh-%dz\n", leaf->col, leaf->row, leaf->cols, leaf->rows,
                          leaf->cols);
    (void)fputs("\"/>\n", file);
}

static void write_swatch(FILE *file, int line, int32_t rank, int32_t largest)
{
    const int x = 2 * MARGIN + SIDE, y = HEADING + line * SWATCH;
    (void)fprintf(
        file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/><text x=\"%d\" y=\"%d\">",
        x, y, SWATCH, SWATCH, colour(rank, largest), x + SWATCH + 8, y + SWATCH - 7);
    if (rank < 0)
        (void)fputs("dense</text>\n", file);
    else
        (void)fprintf(file, "rank %d</text>\n", rank);
}

static void write_legend(FILE *file, const sheaf_hmatrix_info *matrix)
{
    const int32_t largest = matrix->largest_rank, step = largest / (LEGEND_STEPS_MAX + 1) + 1;
    (void)fputs("<g id=\"legend\">\n", file);
    write_swatch(file, 0, -1, largest);
    for (int32_t rank = largest % step, line = 2; matrix->low_rank_leaves > 0 && rank <= largest;
         rank += step)
        write_swatch(file, line++, rank, largest);
    (void)fputs("</g>\n", file);
}

bool plot_write_svg(FILE *file, const sheaf_hmatrix_info *matrix, const plot *picture)
{
    const int width = 2 * MARGIN + SIDE + LEGEND_WIDTH, height = HEADING + SIDE + MARGIN;
    (void)fprintf(
        file,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
        "font-family=\"sans-serif\" font-size=\"15\">\n"
        "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
        width, height, width, height, width, height);
    (void)fprintf(file,
                  "<text x=\"%d\" y=\"%d\">%d × %d: %" PRId64 " low-rank and %" PRId64
                  " dense leaves, in %.3g%% of the dense matrix's bytes",
                  MARGIN, HEADING - MARGIN, matrix->rows, matrix->cols, matrix->low_rank_leaves,
                  matrix->dense_leaves,
                  100.0 * (double)matrix->bytes / sizeof(double) / matrix->rows / matrix->cols);
    if (picture->side != matrix->rows)
        (void)fprintf(file, "; sampled at each pixel");
    const double cell = (double)SIDE / picture->side;
    (void)fprintf(file,
                  "</text>\n<g transform=\"translate(%d %d) scale(%.9g)\" shape-rendering=\"crispEdges\">\n",
                  MARGIN, HEADING, cell);
    write_leaves(file, picture, matrix->largest_rank);
    write_outlines(file, picture, cell);
    (void)fputs("</g>\n", file);
    write_legend(file, matrix);
    (void)fputs("</svg>\n", file);
    return !ferror(file);
}
