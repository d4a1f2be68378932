#include "tools/tprof/topics/io/ranks.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/io/analysis.h"

struct io_of_ranks io_of_ranks(struct trace *trace)
{
    const struct io_result *io = trace_result(trace, &io_analysis);
    size_t count = trace->processes.count;
    double *time = unknown_values(count), *read = unknown_values(count),
           *written = unknown_values(count);
    /* Another tool's trace without files does not say whether it looked for them. */
    bool is_recorded =
        io_was_collected(trace) &&
        (trace->handles.count > 0 || property_text(&trace->properties, PROPERTY_FORMAT) != NULL);

    EACH (process, trace->processes)
        if (is_selected_rank(process) && is_recorded)
            time[process->rank] = read[process->rank] = written[process->rank] = 0;
    EACH (row, io->processes) {
        time[row->key.process] += trace_seconds(trace, (double)io_ticks(&row->totals));
        read[row->key.process] += (double)row->totals.bytes[IO_READING];
        written[row->key.process] += (double)row->totals.bytes[IO_WRITING];
    }

    struct io_of_ranks result = {mean_and_max(time, count), mean_and_max(read, count),
                                 mean_and_max(written, count)};

    free(time);
    free(read);
    free(written);
    return result;
}

struct io_of_others io_of_others(struct trace *trace)
{
    const struct io_result *io = trace_result(trace, &io_analysis);
    struct io_of_others sum = {0};

    EACH (row, io->processes) {
        if (trace->processes.items[row->key.process].is_rank)
            continue;
        sum.processes++;
        sum.seconds += trace_seconds(trace, (double)io_ticks(&row->totals));
        sum.bytes_read += (double)row->totals.bytes[IO_READING];
        sum.bytes_written += (double)row->totals.bytes[IO_WRITING];
    }
    return sum;
}
