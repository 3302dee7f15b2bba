/* Matrices on their way to the device and back, and comparing them. */
#include "sparse/model.h"

#include <inttypes.h>
#include <string.h>

enum { GUARD = 256, NAN_BYTE = 0xff };

static const char *const array_names[] = {"values", "starts", "row_indices", "col_indices", "lengths"};

placed place(sheaf_context *ctx, sheaf_sparse host, random_state *rng)
{
    placed p = {host, .bytes = GUARD};
    size_t offsets[ARRAYS];
    const int skew = draw_below(rng, 2) ? draw_below(rng, 4) : 0;
    for (int k = 0; k < ARRAYS; k++) {
        offsets[k] = p.bytes + skew * (k ? (size_t)host.index_bits / 8 : sheaf_type_size(host.type));
        p.bytes = (offsets[k] + bytes_of(&host, k)) / GUARD * GUARD + 2 * GUARD;
    }
    p.image = memset(scratch(p.bytes), NAN_BYTE, p.bytes);
    for (int k = 0; k < ARRAYS; k++)
        if (*array_at(&host, k))
            memcpy(p.image + offsets[k], *array_at(&host, k), bytes_of(&host, k));
    p.live = to_device(ctx, p.image, p.bytes);
    for (int k = 0; k < ARRAYS; k++)
        *array_at(&p.matrix, k) = bytes_of(&host, k) ? p.live + offsets[k] : NULL;
    p.matrix.memory = SHEAF_DEVICE;
    return p;
}

void unplace(sheaf_context *ctx, placed *p, bool is_output)
{
    char *after = take_from_device(ctx, p->live, p->bytes);
    for (int k = 0; is_output && k < ARRAYS; k++)
        if (bytes_of(&p->matrix, k)) {
            const ptrdiff_t offset = (char *)*array_at(&p->matrix, k) - p->live;
            memcpy(after + offset, p->image + offset, bytes_of(&p->matrix, k));
        }
    expect(!memcmp(after, p->image, p->bytes), "%s has changed", is_output ? "a guard zone" : "an input");
}

sheaf_sparse fetched(sheaf_context *ctx, const sheaf_sparse *a)
{
    sheaf_sparse host = *a;
    host.memory = SHEAF_HOST;
    host.storage = NULL;
    for (int k = 0; k < ARRAYS; k++)
        *array_at(&host, k) = bytes_of(a, k) ? from_device(ctx, *array_at(&host, k), bytes_of(a, k)) : NULL;
    return host;
}

static bool expect_field(const char *name, int64_t got, int64_t due)
{
    return expect(got == due, "%s is %" PRId64 ", not %" PRId64, name, got, due);
}

#define SAME_FIELD(name) expect_field(#name, got->name, due->name)

static bool expect_same_pattern(const sheaf_sparse *got, const sheaf_sparse *due)
{
    const sheaf_format format = due->format;
    const bool ordered = format == SHEAF_ELL || format == SHEAF_BCSR || format == SHEAF_DENSE;
    bool good = SAME_FIELD(type) && SAME_FIELD(format) && SAME_FIELD(index_bits) && SAME_FIELD(base) &&
                SAME_FIELD(rows) && SAME_FIELD(cols) && SAME_FIELD(count) && SAME_FIELD(block) &&
                SAME_FIELD(width) && SAME_FIELD(entries) && (!ordered || SAME_FIELD(order));
    sheaf_sparse a = *got, b = *due;
    for (int k = 1; good && k < ARRAYS; k++) {
        good = expect(bytes_of(&a, k) == bytes_of(&b, k), "%s has the wrong size", array_names[k]);
        for (int64_t i = 0; good && i < (int64_t)bytes_of(&b, k) * 8 / b.index_bits; i++) {
            const int64_t own = index_at(&a, *array_at(&a, k), i), other = index_at(&b, *array_at(&b, k), i);
            good = own == other || expect(false, "%s[%" PRId64 "] is %" PRId64 ", not %" PRId64,
                                          array_names[k], i, own, other);
        }
    }
    return good;
}

static bool complain_of_value(int64_t slot, number got, number due)
{
    return expect(false, "values[%" PRId64 "] is %.17g%+.17gi, not %.17g%+.17gi", slot, creal(got),
                  cimag(got), creal(due), cimag(due));
}

bool expect_same_matrix(const sheaf_sparse *got, const sheaf_sparse *due)
{
    if (!expect_same_pattern(got, due))
        return false;
    for (int64_t k = 0; k < due->count; k++)
        for (int64_t s = 0; s < due->entries; s++) {
            const number own = value_at(got, k * got->stride + s), other = value_at(due, k * due->stride + s);
            if (own != other)
                return complain_of_value(k * got->stride + s, own, other);
        }
    return true;
}

bool have_same_bytes(const sheaf_sparse *a, const sheaf_sparse *b)
{
    sheaf_sparse first = *a, second = *b;
    for (int k = 0; k < ARRAYS; k++)
        if (bytes_of(a, k) != bytes_of(b, k) ||
            (bytes_of(a, k) && memcmp(*array_at(&first, k), *array_at(&second, k), bytes_of(a, k)) != 0))
            return false;
    return true;
}

bool expect_listed(sheaf_context *ctx, const sheaf_sparse *c, listing due)
{
    form f = plain_form(SHEAF_CSR);
    f.options.index_bits = c->index_bits;
    f.options.base = c->base;
    const sheaf_sparse got = fetched(ctx, c), pattern = encoded(due, f);
    if (!expect_same_pattern(&got, &pattern))
        return false;
    for (int s = 0; s < due.count; s++)
        if (!agrees(due.type, due.rough, value_at(&got, s), due.entries[s]))
            return complain_of_value(s, value_at(&got, s), due.entries[s].value);
    const int *starts = row_starts(due);
    int longest = 0;
    for (int i = 0; i < due.rows; i++)
        longest = max32(longest, starts[i + 1] - starts[i]);
    const bool even = due.rows && longest <= 4 * (due.count / due.rows) + 32;
    return expect_field("known", c->known, SHEAF_CHECKED | SHEAF_SORTED | (even ? SHEAF_EVEN : 0));
}

void add_sparse_case(const char *name, test_function *run)
{
    add_typed(NULL, "sparse-cases", name, SHEAF_F64, run);
}

void add_sparse_tests(void)
{
    add_sparse_conversion_tests();
    add_sparse_multiply_tests();
    add_sparse_pair_tests();
    if (settings.small)
        return;
    add_sparse_argument_tests();
    add_sparse_plan_tests();
    add_sparse_provider_tests();
    add_sparse_resource_tests();
}
