#include "csv.h"

#include "support.h"

#include <errno.h>
#include <string.h>

csv csv_open(const char *path, const sheaf_context *ctx)
{
    if (!path)
        return (csv){0};
    csv results = {path, .file = fopen(path, "w")};
    if (!results.file)
        quit(EXIT_USAGE, "%s: %s", path, strerror(errno));
    const char *description = sheaf_device_description(ctx);
    const char *label = !strcmp(sheaf_device_name(ctx), "cpu") ? "cpu"
                        : strstr(description, "H100")          ? "h100"
                                                               : description;
    snprintf(results.device, sizeof results.device, "%.*s", (int)strcspn(label, ",\""), label);
    fputs("device,case,value,peer,peer_value\n", results.file);
    return results;
}

/* Each row is flushed, so that it outlives a crash in a later case. */
void csv_write(const csv *results, const char *name, double value, const char *peer, double peer_value)
{
    if (!results->file)
        return;
    fprintf(results->file, "%s,%s,%.6g,", results->device, name, value);
    if (peer)
        fprintf(results->file, "%s,%.6g\n", peer, peer_value);
    else
        fputs(",\n", results->file);
    if (fflush(results->file) != 0)
        quit(EXIT_RESOURCES, "%s: %s", results->path, strerror(errno));
}

void csv_close(const csv *results)
{
    if (results->file && fclose(results->file) != 0)
        quit(EXIT_RESOURCES, "%s: %s", results->path, strerror(errno));
}
