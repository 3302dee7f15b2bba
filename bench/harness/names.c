#include "names.h"

#include "support.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void add_name(name_list *list, const char *format, ...)
{
    void *longer = realloc(list->names, (list->count + 1) * sizeof *list->names);
    if (!longer)
        quit(EXIT_RESOURCES, "out of memory");
    list->names = longer;
    char *name = list->names[list->count++];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(name, CASE_NAME_SIZE, format, arguments);
    va_end(arguments);
    if (length >= CASE_NAME_SIZE)
        quit(EXIT_USAGE, "'%s...' is too long for a case", name);
}

bool skip(const char **text, const char *word)
{
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    if (found)
        *text += strlen(word);
    return found;
}

bool read_number(const char **text, int least, int most, int *value)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end = NULL;
    const long number = strtol(*text, &end, 10);
    *text = end;
    *value = (int)number;
    return number >= least && number <= most;
}

int read_one_of(const char **text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (skip(text, words[i]))
            return i;
    return -1;
}
