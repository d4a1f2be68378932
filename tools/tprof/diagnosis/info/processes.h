/* What tprof info tells of each process and thread. The events must have been read. */
#ifndef TPROF_DIAGNOSIS_INFO_PROCESSES_H
#define TPROF_DIAGNOSIS_INFO_PROCESSES_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/trace.h"

struct run_totals {
    uint64_t events, first, last;
    uint32_t threads;
    double lost, repairs, paused;
    const char *command;
};

/* The sums over the selected processes. */
struct run_totals sum_processes(const struct trace *trace);

/* Adds the tables of processes and threads, of where they stood, and of what they lost. */
void report_processes(struct report *report, const struct trace *trace);

/* A cell that is null unless the number is known and fits. */
json_t *whole_number(double number);

#endif
