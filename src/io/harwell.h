/* Harwell-Boeing and Rutherford-Boeing files, which market.h presents as coordinate files. */
#ifndef SHEAF_IO_HARWELL_H
#define SHEAF_IO_HARWELL_H

#include "io/market.h"

/* For a file that starts so, the lines before its type that are not blank: 2, or 1 if the title is blank.
 * 0 for another kind of file. */
int harwell_opening_lines(const char *start);

bool harwell_read_header(market_reader *reader, int opening_lines);
bool harwell_read_entries(market_reader *reader, io_visitor *visit, void *user);

#endif
