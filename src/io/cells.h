/* A line of a table as cells, and what each of them holds. */
#ifndef SHEAF_IO_CELLS_H
#define SHEAF_IO_CELLS_H

#include "io/text.h"

typedef struct cell {
    char *text; /* without quotes and outer blanks */
    bool is_quoted;
} cell;

/* Removes a comment. */
void cells_strip_comment(char *line);

/* The one of ; | tab and comma that parts the line, or else a blank. */
char cells_separator(const char *line);

/* Cuts off the line's first cell. `line` becomes NULL after the last. */
cell cells_take(char **line, char separator);

/* Whether a cell is a name or a title, and not a number, a damaged one or a missing one. */
bool cell_is_text(const char *text);

/* Whether the cell is a complex number such as 1-2j or (1+2i). If so, it is cut into its parts, of which the
 * real one may be NULL. `sign` is that of the imaginary one, which has none of its own for 1-2j. */
bool cell_split_complex(char *text, char **real, char **imaginary, double *sign);

#endif
