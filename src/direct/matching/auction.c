/*
 * Bertsekas's auction with ε-scaling. A row takes its cheapest column from whoever holds it, and lowers that
 * column's dual until its second choice is cheaper by ε. Each sale starts from the duals of the last, with a
 * smaller ε.
 */
#include "direct/matching/assignment.h"

/* A row with no second choice bids down to here, where sums are still exact. */
#define LOWEST_DUAL (-0x1p16)

/* ε falls from 2⁻² to 2⁻¹⁴, and a sale ends after 20 passes: beyond either, exact searches are quicker. */
enum { FIRST_BITS = 2, LAST_BITS = 14, STEP_BITS = 2, MOST_PASSES = 20 };

/* Returns the row that loses its column, if any. */
static int32_t bid(assignment *s, int32_t i, double margin)
{
    double best = INFINITY, second = INFINITY;
    int32_t choice = NONE;
    for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        const double price = s->costs[k] - s->columns[s->indices[k]].dual,
                     worse = price > best ? price : best;
        second = worse < second ? worse : second;
        choice = price < best ? s->indices[k] : choice;
        best = price < best ? price : best;
    }
    if (choice == NONE || s->columns[choice].dual <= LOWEST_DUAL)
        return NONE;
    const double dual = s->columns[choice].dual - (second - best) - margin;
    s->columns[choice].dual = dual > LOWEST_DUAL ? dual : LOWEST_DUAL;
    const int32_t loser = s->columns[choice].row;
    s->columns[choice].row = i;
    return loser;
}

static void hold_sale(assignment *s, double margin)
{
    const int64_t *starts = s->starts;
    int32_t *bidders = s->settled, count = s->n;
    for (int32_t i = 0; i < count; i++) {
        s->columns[i].row = NONE;
        bidders[i] = i;
    }
    for (int64_t allowance = MOST_PASSES * starts[count]; count > 0 && allowance > 0;) {
        stop_point();
        int32_t losers = 0;
        for (int32_t k = 0; k < count; k++) {
            const int32_t i = bidders[k];
            allowance -= starts[i + 1] - starts[i];
            bidders[losers] = bid(s, i, margin);
            losers += bidders[losers] != NONE;
        }
        count = losers;
    }
}

void sheaf_auction(assignment *s)
{
    for (int bits = FIRST_BITS; bits <= LAST_BITS; bits += STEP_BITS)
        hold_sale(s, ldexp(1, -bits));
}
