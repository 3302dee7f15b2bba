/* Results, as lines on the terminal and as rows of device,case,value,peer,peer_value. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "contest.h"

/* Without --csv, rows go nowhere. Every function here quits if it cannot write. */
void csv_open(testbed *bed);
void csv_close(testbed *bed);

/* Sheaf's time, beside the peer's unless that is NULL. If Sheaf has a fault, there is no row, and the failure
 * is counted. On the CPU the name gains Sheaf's threads, unless it has one. */
void report_time(testbed *bed, const char *name, const contender *sheaf, const contender *peer);
/* The same for a value that is no time. */
void report_value(testbed *bed, const char *name, const contender *sheaf, double value);

/* Prints the peers that have a fault or a remark, or with --verbose all. */
void report_peers(const testbed *bed, const contest *c);

#endif
