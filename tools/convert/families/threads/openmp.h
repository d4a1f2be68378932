/* Writes the events of OpenMP's parallel regions and tasks. One thread forks and later joins; in
 * between, each member of the team begins and ends its part, and runs tasks within it. */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_OPENMP_H
#define TPROF_CONVERT_FAMILIES_THREADS_OPENMP_H
#include "common/sums/sums.h"
#include "tools/convert/families/threads/teams.h"
#include "tools/convert/process/timeline.h"

void openmp_begin_fork(struct timeline *timeline, const struct threads_number *requested);
void openmp_end_fork(struct timeline *timeline);

void openmp_begin_team(const struct teams *teams, struct timeline *timeline,
                       const struct threads_share *share);
void openmp_end_team(struct timeline *timeline);

/* `kind` is THREADS_TASK_CREATE, THREADS_TASK_RUN or THREADS_TASK_DISCARD. For a summed process,
 * `created` collects the tasks whose creation has been written, and only those get records. For
 * another it is NULL. */
void openmp_convert_task(struct timeline *timeline, struct intern *created, uint16_t kind,
                         const struct threads_task *task);
void openmp_leave_task(struct timeline *timeline, bool is_finished);

/* Call it after a thread's last record. A worker that was waiting for more work when the process
 * ended has not recorded the end of its last parallel region, so this ends it when the forking
 * thread did. `has_exited` says whether the process ended normally. */
void openmp_end_idle_worker(struct timeline *timeline, bool has_exited);

/* The same for a thread's sums. */
void openmp_end_idle_sums(const struct teams *teams, struct sums *sums, uint32_t thread,
                          bool has_exited);

/* Gives each team's row its communicator, and notes when the forking threads ended their teams. */
void openmp_convert_slice(const struct teams *teams, struct totals_slice *slice);

#endif
