#include "option_numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS_MAX = 1024 };

int parse_threads(struct argp_state *state, const char *argument)
{
    char *end = NULL;
    const long threads = strtol(argument, &end, 10);
    if (*end != '\0' || threads < 1 || threads > THREADS_MAX)
        argp_error(state, "--threads takes a number from 1 to %d, not '%s'", THREADS_MAX, argument);
    return (int)threads;
}

double read_real(const char *argument)
{
    char *end = NULL;
    const double value = strtod(argument, &end);
    return end == argument || *end != '\0' ? NAN : value;
}

double parse_rcond(struct argp_state *state, const char *argument)
{
    const double rcond = read_real(argument);
    if (!(rcond >= 0 && rcond < 1))
        argp_error(state, "--rcond takes a number of at least 0 and under 1, such as 1e-10, not '%s'",
                   argument);
    return rcond;
}

double parse_unit(struct argp_state *state, const char *argument)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},     {"cm", 1e-2},   {"mm", 1e-3},     {"um", 1e-6},  {"µm", 1e-6},
                 {"nm", 1e-9}, {"in", 0.0254}, {"mil", 2.54e-5}, {"ft", 0.3048}};
    for (size_t i = 0; i < sizeof units / sizeof units[0]; i++)
        if (strcmp(argument, units[i].name) == 0)
            return units[i].metres;
    argp_error(state, "--unit takes m, cm, mm, um, nm, in, mil or ft, not '%s'", argument);
    return 0;
}

sheaf_scalar parse_factor(struct argp_state *state, const char *option, const char *argument)
{
    char *middle = NULL, *end = NULL;
    sheaf_scalar factor = {strtod(argument, &middle), 0};
    if (*middle == '+' || *middle == '-')
        factor.im = strtod(middle, &end);
    else if (*middle != '\0')
        factor = (sheaf_scalar){0, strtod(argument, &end)};
    const bool ends_well = !end || (strchr("ijIJ", *end) && strlen(end) == 1);
    if (middle == argument || !ends_well || !isfinite(factor.re) || !isfinite(factor.im))
        argp_error(state, "%s takes a finite number, such as -2.5 or 1+2j, not '%s'", option, argument);
    return factor;
}

/* Consumes the digits that the text starts with, if any, and leaves a number that is too large. */
static int32_t read_index(const char **text, int32_t if_absent)
{
    char *end = NULL;
    const long index = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : OPEN_END;
    if (index >= OPEN_END)
        return if_absent;
    *text = end;
    return (int32_t)index;
}

index_range parse_range(struct argp_state *state, const char *argument)
{
    const char *text = argument;
    index_range range = {.first = read_index(&text, 0)};
    if (*text == ':') {
        text++;
        range.end = read_index(&text, OPEN_END);
    }
    if (*text != '\0' || range.first >= range.end)
        argp_error(
            state,
            "--range takes FIRST:END with 0 <= FIRST < END, such as 0:3 for the lowest three, not '%s'",
            argument);
    return range;
}
