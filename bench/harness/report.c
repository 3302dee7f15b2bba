#include "report.h"

#include <errno.h>
#include <string.h>

static void require_csv(const testbed *bed, bool is_done, int exit_status)
{
    if (!is_done)
        quit(exit_status, "%s: %s", bed->options.csv, strerror(errno));
}

void csv_open(testbed *bed)
{
    if (!bed->options.csv)
        return;
    bed->csv = fopen(bed->options.csv, "w");
    require_csv(bed, bed->csv, EXIT_USAGE);
    fputs("device,case,value,peer,peer_value\n", bed->csv);
}

void csv_close(testbed *bed)
{
    require_csv(bed, !bed->csv || fclose(bed->csv) == 0, EXIT_RESOURCES);
}

/* Each row is flushed, so that it outlives a crash in a later case. */
static void csv_write(const testbed *bed, const char *name, double value, const contender *peer)
{
    const char *description = sheaf_device_description(bed->ctx);
    const char *device = !bed->on_gpu ? "cpu" : strstr(description, "H100") ? "h100" : description;
    fprintf(bed->csv, "%.*s,%s,%.6g,", (int)strcspn(device, ",\""), device, name, value);
    if (peer)
        fprintf(bed->csv, "%s,%.6g\n", peer->name, nanoseconds(peer));
    else
        fputs(",\n", bed->csv);
    require_csv(bed, fflush(bed->csv) == 0, EXIT_RESOURCES);
}

/* Writes the row, and starts the line. Returns false if a fault has ended the line. */
static bool start_report(testbed *bed, const char *name, const contender *sheaf, double value,
                         const contender *peer)
{
    char full_name[FAULT_SIZE] = "";
    append(full_name, "%s", name);
    if (!bed->on_gpu && sheaf_threads(sheaf->ctx) != 1)
        append(full_name, ":threads=%d", sheaf_threads(sheaf->ctx));
    printf("%-22s", full_name);
    if (sheaf->fault[0]) {
        printf(" FAILED: %s\n", sheaf->fault);
        bed->failures++;
    } else if (bed->csv) {
        csv_write(bed, full_name, value, peer);
    }
    return !sheaf->fault[0];
}

static void print_time(const contender *who)
{
    const double time = nanoseconds(who);
    if (time < 1e6)
        printf(" %9.*f ns", time < 10 ? 3 : time < 1000 ? 1 : 0, time);
    else
        printf(" %9.3f ms", 1e-6 * time);
}

static void end_line(const contender *who)
{
    printf("%s%s\n", who->remark[0] ? "  " : "", who->remark);
}

void report_time(testbed *bed, const char *name, const contender *sheaf, const contender *peer)
{
    if (!start_report(bed, name, sheaf, nanoseconds(sheaf), peer))
        return;
    print_time(sheaf);
    if (peer) {
        printf("  %-20s", peer->name);
        print_time(peer);
        printf(" %6.2fx", nanoseconds(peer) / nanoseconds(sheaf));
    }
    end_line(sheaf);
}

void report_value(testbed *bed, const char *name, const contender *sheaf, double value)
{
    if (start_report(bed, name, sheaf, value, NULL))
        printf(" %9.0f\n", value);
}

void report_peers(const testbed *bed, const contest *c)
{
    for (const contender *who = c->contenders; who < c->contenders + c->count; who++) {
        if (who->ctx || !(who->fault[0] || who->remark[0] || bed->options.verbose))
            continue;
        printf("    %-18s", who->name);
        if (who->fault[0])
            printf(" is left out: %s", who->fault);
        else
            print_time(who);
        end_line(who);
    }
}
