/* Fits all clocks at once, by minimising the sum of the squares of the times by which messages fall
 * short of a margin. That sum is convex, and 0 if the margin can be kept. Each step of Newton's
 * method solves the least-squares problem of the messages that are short at that point, by
 * conjugate gradients. The margin is reduced until no bound is broken. */
#include "common/base/sort.h"
#include "tools/convert/families/mpi/clock_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The archive's offsets are whole ticks. Rounding them can shorten a message by this much. */
#define ROUNDING 4
/* The search gives up after this many visits of bounds, which take a few seconds. */
#define MAX_WORK 1e9
#define MAX_STEPS 100
#define BISECTIONS 20

struct squares_search {
    struct clock_fit *fit;
    double margin, work;
    ARRAY(const struct message_bound *) short_bounds;
    /* The vectors of the conjugate gradient method. Each has one element for each clock. */
    struct correction *step, *residual, *direction, *product, *scale;
};

static double shortfall(const struct clock_fit *fit, const struct message_bound *bound,
                        double margin)
{
    return margin - (bound->received - bound->sent + gain(fit->corrections, bound));
}

static size_t count_broken(const struct clock_fit *fit)
{
    size_t broken = 0;

    EACH (bound, fit->bounds)
        broken += shortfall(fit, bound, ROUNDING) > 0;
    return broken;
}

static void add(struct correction *sum, struct correction correction, double factor)
{
    sum->offset += factor * correction.offset;
    sum->slope += factor * correction.slope;
}

/* Adds `factor` times the gradient of the gain of `bound`. */
static void add_gradient(struct correction *sums, const struct message_bound *bound, double factor)
{
    add(&sums[bound->to], (struct correction){1, bound->received}, factor);
    add(&sums[bound->from], (struct correction){1, bound->sent}, -factor);
}

static double dot(struct correction a, struct correction b)
{
    return a.offset * b.offset + a.slope * b.slope;
}

/* Sets up the least-squares problem, and returns the sum of squares. */
static double gather_short_bounds(struct squares_search *search)
{
    const struct clock_fit *fit = search->fit;
    double sum = 0;

    search->short_bounds.count = 0;
    memset(search->residual, 0, fit->clocks * sizeof(struct correction));
    memset(search->scale, 0, fit->clocks * sizeof(struct correction));
    EACH (bound, fit->bounds) {
        double lack = shortfall(fit, bound, search->margin);

        if (lack <= 0)
            continue;
        sum += lack * lack;
        *ARRAY_ADD(search->short_bounds) = bound;
        add_gradient(search->residual, bound, lack);
        add(&search->scale[bound->to], (struct correction){1, bound->received * bound->received},
            1);
        add(&search->scale[bound->from], (struct correction){1, bound->sent * bound->sent}, 1);
    }
    return sum;
}

/* The residual divided by the matrix's diagonal. It is 0 for the first clock, which does not
 * move. */
static struct correction scaled_residual(const struct squares_search *search, size_t clock)
{
    struct correction residual = search->residual[clock], scale = search->scale[clock];

    return (struct correction){clock > 0 && scale.offset > 0 ? residual.offset / scale.offset : 0,
                               clock > 0 && scale.slope > 0 ? residual.slope / scale.slope : 0};
}

/* Multiplies the direction by the matrix, and returns the curvature along it. */
static double multiply(struct squares_search *search)
{
    double curvature = 0;

    memset(search->product, 0, search->fit->clocks * sizeof(struct correction));
    for (size_t i = 0; i < search->short_bounds.count; i++) {
        double gained = gain(search->direction, search->short_bounds.items[i]);

        add_gradient(search->product, search->short_bounds.items[i], gained);
        curvature += gained * gained;
    }
    search->work += (double)(search->short_bounds.count + search->fit->clocks);
    return curvature;
}

static void find_step(struct squares_search *search)
{
    size_t clocks = search->fit->clocks;
    double first = 0, last = INFINITY;

    memset(search->step, 0, clocks * sizeof(struct correction));
    for (size_t round = 0; round < 4 * clocks && search->work < MAX_WORK; round++) {
        double size = 0;

        for (size_t i = 0; i < clocks; i++)
            size += dot(search->residual[i], scaled_residual(search, i));
        first = round == 0 ? size : first;
        if (size <= 1e-12 * first)
            return;
        for (size_t i = 0; i < clocks; i++) {
            struct correction direction = scaled_residual(search, i);

            add(&direction, search->direction[i], size / last);
            search->direction[i] = direction;
        }
        last = size;

        double curvature = multiply(search);
        for (size_t i = 0; i < clocks && curvature > 0; i++) {
            add(&search->step[i], search->direction[i], size / curvature);
            add(&search->residual[i], search->product[i], -size / curvature);
        }
    }
}

/* Goes along the step only as far as the sum keeps falling, since other messages may become short
 * on the way. */
static void take_step(struct squares_search *search)
{
    struct clock_fit *fit = search->fit;
    double near = 0, far = 1;

    for (int round = 0; round < BISECTIONS; round++) {
        double length = round == 0 ? far : (near + far) / 2, descent = 0;

        EACH (bound, fit->bounds) {
            double gained = gain(search->step, bound);
            double lack = shortfall(fit, bound, search->margin) - length * gained;

            descent += lack > 0 ? lack * gained : 0;
        }
        search->work += (double)fit->bounds.count;
        *(descent >= 0 ? &near : &far) = length;
        if (near == far)
            break;
    }
    for (size_t i = 0; i < fit->clocks; i++) {
        add(&fit->corrections[i], search->step[i], far);
        fit->corrections[i].slope =
            fmin(fmax(fit->corrections[i].slope, -LARGEST_DRIFT), LARGEST_DRIFT);
    }
}

static void minimise(struct squares_search *search)
{
    double last = INFINITY;

    for (int steps = 0; steps < MAX_STEPS && search->work < MAX_WORK; steps++) {
        double sum = gather_short_bounds(search);

        if (sum < 1 || sum > last * (1 - 1e-6))
            return;
        last = sum;
        find_step(search);
        take_step(search);
    }
}

void clock_fit_squares(struct clock_fit *fit)
{
    size_t count = fit->clocks, size = count * sizeof(struct correction),
           fewest = count_broken(fit);
    struct correction *best = xmemdup(fit->corrections, size), *vectors = xcalloc(5, size);
    struct squares_search search = {.fit = fit,
                                    .margin = fit->margin,
                                    .step = vectors,
                                    .residual = vectors + count,
                                    .direction = vectors + 2 * count,
                                    .product = vectors + 3 * count,
                                    .scale = vectors + 4 * count};

    while (fewest > 0 && search.margin > ROUNDING) {
        minimise(&search);

        size_t broken = count_broken(fit);
        if (broken < fewest) {
            fewest = broken;
            memcpy(best, fit->corrections, size);
        }
        search.margin /= 4;
    }
    memcpy(fit->corrections, best, size);
    free(search.short_bounds.items);
    free(vectors);
    free(best);
}
