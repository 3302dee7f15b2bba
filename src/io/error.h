/* How readers and writers fail: they return false and leave one line of text for the caller. */
#ifndef SHEAF_IO_ERROR_H
#define SHEAF_IO_ERROR_H

#include <stdbool.h>

typedef enum io_fault {
    IO_BAD_INPUT,   /* the file or the request is at fault */
    IO_NO_RESOURCE, /* the machine lacks memory, disk space or a device */
} io_fault;

typedef struct io_error {
    io_fault fault;
    char text[8192]; /* file, place and cause */
} io_error;

__attribute__((format(printf, 3, 4))) void io_describe(io_error *error, io_fault fault, const char *format,
                                                       ...);

/* "NAME: cannot ACTION: " and the text of the errno value `number`. */
void io_describe_errno(io_error *error, const char *name, const char *action, int number);

/* Each records a failure and has the value false. */
#define IO_REFUSE(error, ...) (io_describe(error, IO_BAD_INPUT, __VA_ARGS__), false)
#define IO_ERRNO(error, name, action, number) (io_describe_errno(error, name, action, number), false)

#endif
