/* Decides which threads do the program's work. Events cannot tell a thread that computes from one
 * that sleeps, so processor times do where the trace has them. They are compared within a rank,
 * which also holds on a machine that is busy with other things. */
#include "tools/tprof/diagnosis/waits/calls.h"

#include "common/base/bounds.h"
#include "tools/tprof/reader/gaps.h"

#include <math.h>

/* A thread outside teams works if it is busy for this much of the window, and does not mostly
 * sleep.
 */
#define LEAST_BUSY 0.1
/* It does not if it has this much of the busiest thread's processor time, or of its own life. */
#define LEAST_CPU_SHARE 0.25
#define LEAST_CPU_USE 0.5
/* If no thread runs for this much of the rank's life, all are asleep and none stands out. */
#define LEAST_RUNNING 0.05

static bool is_started_by_mpi(const struct location *location, const struct mpi_thread *main)
{
    return location->thread > 0 && main->after_init != UINT64_MAX &&
           location->found.first >= main->before_init && location->found.first < main->after_init;
}

static double cpu_seconds_of(const struct location *location, const struct mpi_thread *main)
{
    return is_started_by_mpi(location, main)
               ? 0
               : property_number(&location->properties, PROPERTY_CPU_SECONDS);
}

static void note_rank(struct mpi_run *run, const struct mpi_thread *main)
{
    const struct trace *trace = run->trace;
    const struct process *process = &trace->processes.items[main->rank];
    uint64_t first, last;
    double most = 0;

    process_span(trace, process, &first, &last);
    for (uint32_t i = process->first; i < process->end; i++)
        most = fmax(most, cpu_seconds_of(&trace->locations.items[i], main));

    bool all_sleep = most <= LEAST_RUNNING * trace_seconds(trace, (double)(last - first));

    for (uint32_t i = process->first; i < process->end; i++) {
        const struct location *location = &trace->locations.items[i];
        double seconds = cpu_seconds_of(location, main);
        uint64_t life = location->found.last - location->found.first;

        run->notes[i].cpu_share = isnan(seconds) ? NAN
                                  : all_sleep    ? location->thread == 0
                                                 : seconds / most;
        run->notes[i].cpu_use = seconds / trace_seconds(trace, (double)life + 1);
    }
}

void note_processor_times(struct mpi_run *run)
{
    EACH (thread, run->threads)
        if (run->trace->locations.items[thread->location].thread == 0)
            note_rank(run, thread);
}

void see_team_event(enum team_part *part, const struct event *event)
{
    if (*part == IN_NO_TEAM && (event->kind == EVENT_FORK || event->kind == EVENT_TEAM_BEGIN))
        *part = event->kind == EVENT_FORK ? LEADS_TEAMS : SERVES_TEAMS;
}

void judge_thread(struct mpi_run *run, uint32_t location, uint64_t recorded)
{
    struct thread_times *times = &run->waits.threads[location];
    const struct thread_notes *notes = &run->notes[location];
    uint64_t file_io = scaled(1, fmax(0, notes->file_time - notes->file_wait));
    bool is_awake = notes->cpu_share >= LEAST_CPU_SHARE || notes->cpu_use >= LEAST_CPU_USE;
    double least = LEAST_BUSY * run->waits.length;

    times->outside_mpi = scaled(1, (double)(times->outside_mpi + file_io) - notes->summed_spin);
    times->busy = scaled(1, (double)(times->busy + file_io) - notes->summed_spin);
    times->io += file_io;
    if (run->trace->locations.items[location].thread == 0)
        times->works = is_awake || isnan(notes->cpu_share) || times->team_part != IN_NO_TEAM;
    else if (times->team_part == SERVES_TEAMS)
        times->works = true;
    else if (isnan(notes->cpu_share))
        times->works = recorded > 0 && (double)recorded >= least;
    else
        times->works = is_awake && times->busy > 0 && (double)times->busy >= least;

    /* Nothing records when such a thread sleeps, but it cannot have computed for longer than this.
     */
    if (times->team_part == IN_NO_TEAM && !view_limits_time(&run->trace->view) &&
        !isnan(notes->cpu_share) && times->works)
        times->busy =
            least_of(times->busy, times->io + scaled(1, notes->cpu_share * run->waits.length));
}

bool is_worker(const struct trace *trace, const struct waits *waits, uint32_t location)
{
    const struct location *thread = &trace->locations.items[location];

    return is_selected_rank(&trace->processes.items[thread->process]) &&
           waits->threads[location].works;
}
