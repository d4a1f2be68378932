#include "tools/tprof/diagnosis/compare/study.h"

#include "common/base/sort.h"

#include <math.h>
#include <string.h>

static uint32_t cores_of(const struct measured_run *run)
{
    return (uint32_t)fmax(1, round(run->ranks * run->parts.threads));
}

static int by_layout(const void *left, const void *right)
{
    const struct measured_run *a = left, *b = right;

    return COMPARE(cores_of(a), cores_of(b))
               ?: COMPARE(a->ranks, b->ranks)
               ?: COMPARE(b->is_complete, a->is_complete) ?: strverscmp(a->path, b->path);
}

static void match_functions(struct study *study)
{
    bool has_samples = first_unsampled(study->runs, study->run_count) == NULL;

    study->functions.run_count = study->run_count;
    for (size_t i = 0; i < study->run_count; i++)
        matching_add(&study->functions,
                     &study->runs[i].functions.lists[has_samples ? LIST_MERGED : LIST_RECORDED],
                     false);
}

struct study arrange_study(struct measured_run *runs, size_t count, bool is_weak)
{
    struct study study = {.runs = runs, .run_count = count, .is_weak = is_weak};
    struct layout *last = NULL;

    /* Some programs always end with the same status other than 0. */
    for (size_t i = 0; i < count; i++)
        if (runs[i].exit_status != 0 && count_with_status(runs, count, runs[i].exit_status) < count)
            runs[i].is_complete = false;
    qsort(runs, count, sizeof *runs, by_layout);
    for (size_t i = 0; i < count; i++) {
        const struct measured_run *run = &runs[i];

        if (last == NULL || last->ranks != run->ranks || last->cores != cores_of(run)) {
            last = ARRAY_ADD(study.layouts);
            *last = (struct layout){run->ranks, cores_of(run), i, .is_complete = run->is_complete};
        }
        last->all_end = i + 1;
        if (run->is_complete == last->is_complete) {
            last->end = i + 1;
            last->was_held_up |= was_held_up(run);
        }
    }
    study.base = study.largest = study.layouts.items;
    EACH (layout, study.layouts) {
        if (!study.base->is_complete)
            study.base = layout;
        if (layout->is_complete)
            study.largest = layout;
        layout->ideal_share = !layout->is_complete ? NAN
                              : is_weak            ? 1
                                                   : (double)study.base->cores / layout->cores;
    }
    match_functions(&study);
    return study;
}

void study_free(struct study *study)
{
    matching_free(&study->functions);
    free(study->layouts.items);
}

struct layout_time time_in_layout(const struct matched_row *row, const struct layout *layout)
{
    struct layout_time mean = {0};
    double count = (double)(layout->end - layout->first);

    for (size_t i = layout->first; i < layout->end; i++)
        if (row->runs[i] != NULL) {
            mean.mean += row->runs[i]->mean / count;
            mean.max += row->runs[i]->max / count;
            mean.total += row->runs[i]->total / count;
        }
    return mean;
}

struct words layout_name(const struct layout *layout)
{
    struct words name;

    snprintf(name.text, sizeof name.text, "%ux%.4g", layout->ranks, layout_threads(layout));
    return name;
}

struct repeats layout_figure(const struct study *study, const struct layout *layout,
                             enum run_figure figure)
{
    struct repeats values = {0};

    for (size_t i = layout->first; i < layout->end; i++)
        repeats_add(&values, study->runs[i].figures[figure]);
    return values;
}

double ideal_time(const struct study *study, const struct layout *layout)
{
    return layout->ideal_share * layout_figure(study, study->base, FIGURE_ELAPSED).mean;
}

/* Ranks may have different numbers of threads, but a whole number should read as one. */
json_t *cell_threads(const struct layout *layout)
{
    return layout->cores % layout->ranks == 0 ? cell_count(layout->cores / layout->ranks)
                                              : cell_number(layout_threads(layout));
}
