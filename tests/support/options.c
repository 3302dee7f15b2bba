#include "support/options.h"

#include <stdio.h>
#include <string.h>

static sheaf_scalar draw_scalar(random_state *rng, sheaf_type type, int zero_odds)
{
    static const sheaf_scalar scalars[] = {{1, 0}, {1, 0}, {-1, 0}, {0.75, -0.5}, {-1.25, 0.25}};
    sheaf_scalar scalar = draw_below(rng, zero_odds) ? DRAW_FROM(rng, scalars) : sheaf_real(0);
    scalar.im *= is_complex(type);
    return scalar;
}

options draw_options(random_state *rng, sheaf_type type)
{
    static const double tolerances[] = {0, 0, 1e-4, 1e-4, 0.6, 1}, rconds[] = {-1, -1, 1e-4};
    static const int firsts[] = {0, 0, 1, 5}, lengths[] = {0, 3, 20, INT32_MAX, INT32_MAX, INT32_MAX};
    static const int cuts[] = {0, 0, 0, 0, 1, 3, 20, 35, -2, -33};
    options o = {0};
    o.trans = SHEAF_NO_TRANS + draw_below(rng, 3);
    o.trans_b = SHEAF_NO_TRANS + draw_below(rng, 3);
    o.side = SHEAF_LEFT + draw_below(rng, 2);
    o.triangle = SHEAF_UPPER + draw_below(rng, 2);
    o.diagonal = SHEAF_NON_UNIT + draw_below(rng, 2);
    o.alpha = draw_scalar(rng, type, 16);
    o.beta = draw_scalar(rng, type, 3);
    o.threshold = 0.125 * draw_below(rng, 2);
    o.pivoting = draw_below(rng, 4);
    o.direction = SHEAF_FORWARD + draw_below(rng, 2);
    o.storage = SHEAF_BY_COLUMNS + draw_below(rng, 2);
    o.norm = SHEAF_NORM_MAX + draw_below(rng, 4);
    o.tolerance = DRAW_FROM(rng, tolerances);
    o.rcond = DRAW_FROM(rng, rconds);
    o.whole = draw_below(rng, 2);
    o.sign_x = draw_below(rng, 3) ? 1 : -1;
    o.sign_y = draw_below(rng, 3) ? 1 : -1;
    o.spaced = draw_below(rng, 4);
    o.first = DRAW_FROM(rng, firsts);
    o.end = o.first + DRAW_FROM(rng, lengths);
    o.cut = DRAW_FROM(rng, cuts);
    o.omitted = draw_below(rng, 256);
    return o;
}

void draw_spectral_options(options *o, random_state *rng)
{
    static const double absolutes[] = {0, 0, 0, 1e-4, 0.6}, relatives[] = {-1, -1, 1e-4, 0.3};
    o->extent = SHEAF_THIN + draw_below(rng, 2);
    o->absolute = DRAW_FROM(rng, absolutes);
    o->relative = DRAW_FROM(rng, relatives);
    o->omitted *= draw_below(rng, 2); /* most calls want all vectors */
}

/* Takes the next digit of a combination's number, if the flag is in use. */
static int next_choice(int *code, bool used, int first, int choices, int otherwise)
{
    if (!used)
        return otherwise;
    const int choice = first + *code % choices;
    *code /= choices;
    return choice;
}

bool choose_flags(options *o, unsigned used, int code)
{
    o->trans = next_choice(&code, used & HAS_TRANS, SHEAF_NO_TRANS, 3, o->trans);
    o->trans_b = next_choice(&code, used & HAS_TRANS_B, SHEAF_NO_TRANS, 3, o->trans_b);
    o->side = next_choice(&code, used & HAS_SIDE, SHEAF_LEFT, 2, o->side);
    o->triangle = next_choice(&code, used & HAS_TRIANGLE, SHEAF_UPPER, 2, o->triangle);
    o->diagonal = next_choice(&code, used & HAS_DIAGONAL, SHEAF_NON_UNIT, 2, o->diagonal);
    o->direction = next_choice(&code, used & HAS_DIRECTION, SHEAF_FORWARD, 2, o->direction);
    o->storage = next_choice(&code, used & HAS_STORAGE, SHEAF_BY_COLUMNS, 2, o->storage);
    o->norm = next_choice(&code, used & HAS_NORM, SHEAF_NORM_MAX, 4, o->norm);
    o->whole = next_choice(&code, used & HAS_WHOLE, false, 2, o->whole);
    o->extent = next_choice(&code, used & HAS_EXTENT, SHEAF_THIN, 2, o->extent);
    if (used & HAS_VECTORS)
        o->omitted = next_choice(&code, true, 0, used & HAS_SECOND_VECTORS ? 4 : 2, 0) << 2;
    return !code;
}

sheaf_transpose only_as(const options *o, sheaf_type type, sheaf_transpose taken)
{
    return is_complex(type) && (o->trans == SHEAF_TRANS || o->trans == SHEAF_CONJ_TRANS) ? taken : o->trans;
}

void append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static char transpose_letter(sheaf_transpose trans)
{
    return trans == SHEAF_NO_TRANS ? 'N' : trans == SHEAF_TRANS ? 'T' : 'C';
}

void describe_options(char *text, size_t size, unsigned used, const options *o)
{
    static const char *const norms[] = {"max", "one", "infinity", "Frobenius"};
    if (used & HAS_SIDE)
        append(text, size, o->side == SHEAF_LEFT ? " left" : " right");
    if (used & HAS_TRIANGLE)
        append(text, size,
               used & HAS_WHOLE && o->whole ? " whole"
               : o->triangle == SHEAF_LOWER ? " lower"
                                            : " upper");
    if (used & HAS_TRANS)
        append(text, size, " trans=%c", transpose_letter(o->trans));
    if (used & HAS_TRANS_B)
        append(text, size, "%c", transpose_letter(o->trans_b));
    if (used & HAS_DIAGONAL)
        append(text, size, o->diagonal == SHEAF_UNIT ? " unit" : " non-unit");
    if (used & HAS_ALPHA)
        append(text, size, " alpha=%g%+gi", o->alpha.re, o->alpha.im);
    if (used & HAS_BETA)
        append(text, size, " beta=%g%+gi", o->beta.re, o->beta.im);
    if (used & HAS_THRESHOLD)
        append(text, size, " threshold=%g", o->threshold);
    if (used & HAS_PIVOTING && !o->pivoting)
        append(text, size, " no-pivots");
    if (used & HAS_DIRECTION)
        append(text, size, o->direction == SHEAF_FORWARD ? " forward" : " backward");
    if (used & HAS_STORAGE)
        append(text, size, o->storage == SHEAF_BY_COLUMNS ? " by-columns" : " by-rows");
    if (used & HAS_NORM)
        append(text, size, " %s", norms[(unsigned)(o->norm - SHEAF_NORM_MAX) % LENGTH(norms)]);
    if (used & HAS_TOLERANCE)
        append(text, size, " tolerance=%g", o->tolerance);
    if (used & HAS_RCOND)
        append(text, size, " rcond=%g", o->rcond);
    if (used & HAS_EXTENT)
        append(text, size, o->extent == SHEAF_FULL ? " full" : " thin");
    if (used & HAS_TRUNCATION)
        append(text, size, " absolute=%g relative=%g", o->absolute, o->relative);
    if (used & HAS_INCREMENTS)
        append(text, size, " signs=%d,%d%s", o->sign_x, o->sign_y, o->spaced ? " spaced" : "");
    if (used & HAS_RANGE)
        append(text, size, " first=%lld end=%lld", (long long)o->first, (long long)o->end);
    if (used & HAS_CUT && o->cut)
        append(text, size, " cut=%d", o->cut);
    if (used & HAS_REAL_FACTORS)
        append(text, size, " alpha=%g beta=%g", o->alpha.re, o->beta.re);
}
