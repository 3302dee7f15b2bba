/* Single elements of arrays whose type is known only at run time. */
#ifndef SHEAF_IO_ELEMENT_H
#define SHEAF_IO_ELEMENT_H

#include <sheaf/sheaf.h>
#include <stdbool.h>

static inline bool type_is_complex(sheaf_type type)
{
    return type == SHEAF_C64 || type == SHEAF_C128;
}

static inline bool type_is_single(sheaf_type type)
{
    return type == SHEAF_F32 || type == SHEAF_C64;
}

static inline sheaf_type type_with(bool is_complex, bool is_single)
{
    if (is_complex)
        return is_single ? SHEAF_C64 : SHEAF_C128;
    return is_single ? SHEAF_F32 : SHEAF_F64;
}

static inline int64_t element_size(sheaf_type type)
{
    const int64_t part = type_is_single(type) ? 4 : 8;
    return type_is_complex(type) ? 2 * part : part;
}

static inline sheaf_scalar element_load(sheaf_type type, const void *values, int64_t index)
{
    const float *singles = values;
    const double *doubles = values;
    switch (type) {
    case SHEAF_F32:
        return (sheaf_scalar){singles[index], 0};
    case SHEAF_F64:
        return (sheaf_scalar){doubles[index], 0};
    case SHEAF_C64:
        return (sheaf_scalar){singles[2 * index], singles[2 * index + 1]};
    default:
        return (sheaf_scalar){doubles[2 * index], doubles[2 * index + 1]};
    }
}

static inline void element_store(sheaf_type type, void *values, int64_t index, sheaf_scalar value)
{
    float *singles = values;
    double *doubles = values;
    switch (type) {
    case SHEAF_F32:
        singles[index] = (float)value.re;
        break;
    case SHEAF_F64:
        doubles[index] = value.re;
        break;
    case SHEAF_C64:
        singles[2 * index] = (float)value.re;
        singles[2 * index + 1] = (float)value.im;
        break;
    default:
        doubles[2 * index] = value.re;
        doubles[2 * index + 1] = value.im;
    }
}

#endif
