/* The names of the arrays in .npz files, which pair those of two operands. */
#include "operand.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const part *)a)->name, ((const part *)b)->name);
}

/* Copies of the parts in the order of their names, or NULL unless all have one and no two the same. */
static bool sort_by_name(const operand *input, part **sorted, io_error *error)
{
    *sorted = NULL;
    for (int64_t p = 0; p < input->part_count; p++)
        if (!input->parts[p].name)
            return true;
    if (input->part_count == 0)
        return true;
    part *copies = io_allocate(input->part_count, sizeof(part), input->parts[0].label, error);
    if (!copies)
        return false;
    memcpy(copies, input->parts, (size_t)input->part_count * sizeof(part));
    qsort(copies, (size_t)input->part_count, sizeof(part), compare_names);
    for (int64_t p = 1; p < input->part_count; p++)
        if (compare_names(&copies[p - 1], &copies[p]) == 0) {
            free(copies);
            return true;
        }
    *sorted = copies;
    return true;
}

bool operand_is_named(const operand *input, bool *named, io_error *error)
{
    part *sorted = NULL;
    const bool done = sort_by_name(input, &sorted, error);
    *named = sorted != NULL;
    free(sorted);
    return done;
}

/* numpy.savez calls the arrays that have no name arr_0, arr_1 and so on. */
static bool has_own_name(const part *each)
{
    const char *name = each->name;
    return name && !(strncmp(name, "arr_", 4) == 0 && name[4 + strspn(name + 4, "0123456789")] == '\0');
}

static bool have_names_in_one_order(const operand *a, const operand *b)
{
    bool same = a->part_count == b->part_count;
    for (int64_t p = 0; same && p < a->part_count; p++) {
        const part *left = &a->parts[p], *right = &b->parts[p];
        same = has_own_name(left) ? has_own_name(right) && compare_names(left, right) == 0
                                  : !has_own_name(right);
    }
    return same;
}

static int compare_letters(const void *a, const void *b)
{
    return strcasecmp(((const part *)a)->name, ((const part *)b)->name);
}

/* The order may pair arrays only if no name speaks against it. A name that differs just in case from its
 * partner's does not. */
static bool check_unrelated(const operand *a, const operand *b, io_error *error)
{
    if (a->count == 1 || b->count == 1 || have_names_in_one_order(a, b))
        return true;
    part *of_b = io_allocate(b->part_count, sizeof(part), b->parts[0].label, error);
    if (!of_b)
        return false;
    size_t count = 0;
    for (int64_t p = 0; p < b->part_count; p++)
        if (has_own_name(&b->parts[p]))
            of_b[count++] = b->parts[p];
    qsort(of_b, count, sizeof(part), compare_letters);
    bool unrelated = true;
    for (int64_t p = 0; unrelated && p < a->part_count; p++) {
        const part *own = &a->parts[p];
        const part *found = own->name ? bsearch(own, of_b, count, sizeof(part), compare_letters) : NULL;
        unrelated = !found || (found->first == own->first && compare_names(own, found) != 0) ||
                    IO_REFUSE(error,
                              "%s: its name is that of %s, but the operands' names match only in part; give "
                              "both the same names, each once, or none in common",
                              found->label, own->label);
    }
    free(of_b);
    return unrelated;
}

bool operands_pair_by_name(const operand *a, operand *b, io_error *error)
{
    part *of_a = NULL, *of_b = NULL;
    const bool done = sort_by_name(a, &of_a, error) && sort_by_name(b, &of_b, error);
    bool same = of_a && of_b && a->part_count == b->part_count;
    for (int64_t p = 0; same && p < a->part_count; p++)
        same = compare_names(&of_a[p], &of_b[p]) == 0;
    for (int64_t p = 0; same && p < a->part_count; p++) {
        const part *found = bsearch(&a->parts[p], of_b, (size_t)b->part_count, sizeof(part), compare_names);
        b->parts[p] = *found;
    }
    operand_number(b);
    free(of_a);
    free(of_b);
    return done && (same || check_unrelated(a, b, error));
}
