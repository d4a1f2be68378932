#include "tools/tprof/diagnosis/compare/matching.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/compare/lasting_names.h"

#include <math.h>
#include <string.h>

/* Functions whose names agree keep their order in the source, so they are aligned like the lines
 * of two texts, at the least cost. The dearest pair costs less than leaving both unpaired. */
#define COST_OF_UNPAIRED 2.5
#define COST_OF_RENAMING 0.5
#define MOST_COST_OF_TIME 3.0
#define MOST_COST_OF_CALLS 1.0
/* A group with more possible pairs is matched only by whole names. */
#define MAX_PAIRS (1 << 22)
/* Files of one name are told apart by at most this many of their folders. */
#define MOST_FOLDERS 8

/* A row of the table, or a function of the new run, that has no partner yet. */
struct candidate {
    char *key;
    const struct function_time *function;
    double weight;
    size_t index;
    bool is_new;
};

struct namesakes {
    const struct candidate *old, *new;
    size_t old_count, new_count;
};

struct addition {
    struct matching *matching;
    const function_time_array *run;
    double *weights; /* for each function of the run */
    bool *is_paired; /* likewise */
};

/* A region and its barrier have one weight, and are therefore paired alike. */
static double *weigh(const function_time_array *run)
{
    double *weights = xcalloc(run->count, sizeof *weights);
    double *of_places = xcalloc(run->count, sizeof *of_places);
    struct intern places = {0};

    EACH (function, *run) {
        double *weight = &of_places[intern_text(&places, place_in_source(function))];

        *weight = fmax(*weight, function->inclusive);
    }
    EACH (function, *run)
        weights[function - run->items] = of_places[intern_text(&places, place_in_source(function))];
    intern_free(&places);
    free(of_places);
    return weights;
}

static void pair(struct addition *addition, size_t row_index, size_t function)
{
    struct matched_row *row = &addition->matching->rows.items[row_index];

    row->latest = row->runs[addition->matching->added] = &addition->run->items[function];
    row->weight = addition->weights[function];
    addition->is_paired[function] = true;
}

static double distance(double a, double b, double most)
{
    return a == b ? 0 : fmin(fabs(log(a / b)), most);
}

static double cost_of_pair(const struct candidate *a, const struct candidate *b)
{
    return (strcmp(a->function->name, b->function->name) != 0 ? COST_OF_RENAMING : 0) +
           distance(a->weight, b->weight, MOST_COST_OF_TIME) +
           distance((double)a->function->calls, (double)b->function->calls, MOST_COST_OF_CALLS);
}

/* `costs[i * width + j]` is the least cost of the first i old and the first j new candidates. */
static void align(struct addition *addition, struct namesakes group)
{
    size_t width = group.new_count + 1, i, j;
    double *costs = xcalloc((group.old_count + 1) * width, sizeof *costs);

    for (i = 0; i <= group.old_count; i++)
        for (j = 0; j <= group.new_count; j++) {
            double *cost = &costs[i * width + j];

            *cost = i == 0 || j == 0 ? COST_OF_UNPAIRED * (double)(i + j)
                                     : fmin(COST_OF_UNPAIRED + fmin(*(cost - 1), *(cost - width)),
                                            *(cost - width - 1) +
                                                cost_of_pair(&group.old[i - 1], &group.new[j - 1]));
        }
    for (i = group.old_count, j = group.new_count; i > 0 && j > 0;) {
        const double *cost = &costs[i * width + j];

        if (*cost >= COST_OF_UNPAIRED + *(cost - 1))
            j--;
        else if (*cost >= COST_OF_UNPAIRED + *(cost - width))
            i--;
        else
            pair(addition, group.old[--i].index, group.new[--j].index);
    }
    free(costs);
}

/* Names of one group differ in a number, so the shorter one comes first in the source. */
static int by_key_and_place(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;

    return strcmp(a->key, b->key)
               ?: COMPARE(a->is_new, b->is_new)
               ?: COMPARE(strlen(a->function->name), strlen(b->function->name))
               ?: strcmp(a->function->name, b->function->name) ?: COMPARE(a->index, b->index);
}

typedef ARRAY(struct candidate) candidate_array;

static void add_candidate(candidate_array *all, enum agreement agreement, int folders,
                          struct candidate added)
{
    added.key = lasting_name(added.function, agreement, folders);
    if (added.key != NULL)
        *ARRAY_ADD(*all) = added;
}

static void pair_agreeing(struct addition *addition, enum agreement agreement, int folders)
{
    const struct matching *matching = addition->matching;
    candidate_array all = {0};

    for (size_t i = 0; i < matching->rows.count; i++) {
        const struct matched_row *row = &matching->rows.items[i];

        if (row->runs[matching->added] == NULL)
            add_candidate(&all, agreement, folders,
                          (struct candidate){NULL, row->latest, row->weight, i, false});
    }
    for (size_t i = 0; i < addition->run->count; i++)
        if (!addition->is_paired[i])
            add_candidate(
                &all, agreement, folders,
                (struct candidate){NULL, &addition->run->items[i], addition->weights[i], i, true});
    SORT(all, by_key_and_place);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        struct namesakes group = {.old = &all.items[first]};

        for (; end < all.count && strcmp(all.items[end].key, group.old->key) == 0; end++)
            ++*(all.items[end].is_new ? &group.new_count : &group.old_count);
        group.new = group.old + group.old_count;
        if (group.old_count * group.new_count <= MAX_PAIRS)
            align(addition, group);
    }
    EACH (candidate, all)
        free(candidate->key);
    free(all.items);
}

void matching_add(struct matching *matching, const function_time_array *run, bool may_be_edited)
{
    struct addition addition = {matching, run, weigh(run), xcalloc(run->count, sizeof(bool))};

    if (!may_be_edited)
        pair_agreeing(&addition, SAME_NAME, 0);
    /* The sources may have moved, so the files whose paths end most alike belong together. */
    for (int folders = MOST_FOLDERS; folders >= 0; folders--)
        pair_agreeing(&addition, SAME_FUNCTION_AND_FILE, folders);
    pair_agreeing(&addition, SAME_NAME, 0);
    pair_agreeing(&addition, SAME_LINE, 0);
    pair_agreeing(&addition, SAME_FUNCTION, 0);
    for (size_t i = 0; i < run->count; i++)
        if (!addition.is_paired[i]) {
            ARRAY_ADD(matching->rows)->runs = xcalloc(matching->run_count, sizeof(void *));
            pair(&addition, matching->rows.count - 1, i);
        }
    matching->added++;
    free(addition.weights);
    free(addition.is_paired);
}

void matching_free(struct matching *matching)
{
    EACH (row, matching->rows)
        free(row->runs);
    free(matching->rows.items);
}
