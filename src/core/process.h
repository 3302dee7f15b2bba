/* What Sheaf shares with the program that it lives in: OpenMP's threads, and locks that outlast a fork. */
#ifndef SHEAF_CORE_PROCESS_H
#define SHEAF_CORE_PROCESS_H

#include <stdbool.h>

/* OpenMP's number, but no more than the affinity and a cgroup's quota allow, unless OMP_NUM_THREADS is set.
 */
int default_threads(void);

/* Every parallel region takes its number of threads from here. The thread that comes out of a fork gets 1:
 * GNU's OpenMP still counts on the parent's workers there, and would wait for them forever. */
int usable_threads(int wanted);

/* A GPU that a process has opened is of no use to the children that it forks afterwards. */
void note_open_gpu(void);
bool gpu_is_the_parents(void);
#define PARENTS_GPU                                                                                          \
    "no GPU: this process was forked from one that had opened a GPU; spawn it instead, or use the CPU"

/* These guard the global state of other libraries. A fork waits for them, so a child finds them free. */
typedef enum process_lock { LOCK_METIS, LOCK_BLAS_THREADS, PROCESS_LOCKS } process_lock;
void lock_process(process_lock which);
void unlock_process(process_lock which);

#endif
