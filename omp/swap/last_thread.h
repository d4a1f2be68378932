/* A process whose main thread has called pthread_exit ends with its last thread. libgomp's workers
 * end with the thread that forked them, but libomp's stay, and would keep the process alive. */
#ifndef TPROF_OMP_SWAP_LAST_THREAD_H
#define TPROF_OMP_SWAP_LAST_THREAD_H

/* Call it on the main thread once libomp has started, in a forked child too. */
void last_thread_prepare(void);

/* Call it once on each worker. */
void last_thread_count_worker(void);

#endif
