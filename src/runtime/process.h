/* What Sheaf shares with the program that it lives in: processors, and locks that outlast a fork. */
#ifndef SHEAF_RUNTIME_PROCESS_H
#define SHEAF_RUNTIME_PROCESS_H

#include <stdbool.h>

/* For 0, OpenMP's number, but no more than the affinity and a cgroup's quota allow, unless OMP_NUM_THREADS is
 * set. Any number is lowered until the threads take a small part of what `ulimit -v` leaves. */
int threads_within_limits(int wanted);

/* 1 inside a parallel region of the program's in which OpenMP would start no more. */
int usable_threads(int wanted);

/* Whether this thread came out of a fork. GNU's OpenMP still counts on the parent's workers there, so a BLAS
 * that uses it would wait for them forever. */
bool has_lost_openmp(void);

/* A GPU that a process has opened is of no use to the children that it forks afterwards. */
void note_open_gpu(void);
bool gpu_is_the_parents(void);
#define PARENTS_GPU                                                                                          \
    "no GPU: this process was forked from one that had opened a GPU; spawn it instead, or use the CPU"

/* These guard global state. A fork waits for them, so a child finds them free. */
typedef enum process_lock { LOCK_METIS, LOCK_BLAS_THREADS, LOCK_WORKERS, PROCESS_LOCKS } process_lock;
void lock_process(process_lock which);
void unlock_process(process_lock which);

#endif
