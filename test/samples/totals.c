/* Tests `tprof hotspots` on a built archive of random stacks, against sums that the test makes. */
#include "test/samples/sampled.h"
#include "test/support/random.h"
#include "test/tprof/builder.h"

#define FUNCTIONS 5
#define MAX_DEPTH 7
#define SAMPLES 300
#define INTERVAL 0.001

static const char *const NAMES[FUNCTIONS] = {"a", "b", "c", "d", "e"};

struct expected {
    int self[FUNCTIONS], total[FUNCTIONS];
    int outermost[FUNCTIONS][FUNCTIONS], innermost[FUNCTIONS][FUNCTIONS];
};

static void add_sample(struct builder *builder, uint64_t *seed, int time, struct expected *expected)
{
    int depth = 2 + (int)random_below(seed, MAX_DEPTH - 1), stack[MAX_DEPTH] = {0};
    const char *names[MAX_DEPTH + 1] = {0};
    bool is_counted[FUNCTIONS] = {0};

    for (int i = 0; i < depth; i++) {
        stack[i] = (int)random_below(seed, FUNCTIONS);
        names[i] = NAMES[stack[i]];
        expected->total[stack[i]] += !is_counted[stack[i]];
        is_counted[stack[i]] = true;
    }
    expected->self[stack[depth - 1]]++;
    expected->outermost[stack[0]][stack[1]]++;
    expected->innermost[stack[depth - 1]][stack[depth - 2]]++;
    build_sample(builder, time, names);
}

static void assert_second_level(const json_t *tree, int counts[FUNCTIONS][FUNCTIONS])
{
    const json_t *node;
    double sum = 0;
    int root = 0;
    size_t i;

    json_array_foreach (array_at(tree, "nodes"), i, node) {
        int function = *text_at(node, "name") - 'a';

        root = number_at(node, "depth") == 0 ? function : root;
        if (number_at(node, "depth") != 1)
            continue;
        assert_near(number_at(node, "total_s"), counts[root][function] * INTERVAL, 1e-9);
        sum += number_at(node, "total_s");
    }
    assert_near(sum, 2 * SAMPLES * INTERVAL, 1e-9);
}

Test(samples_totals, tables_and_trees_add_up_with_recursion)
{
    struct expected expected = {0};
    uint64_t seed = 9;

    enter_test_folder();

    struct builder *builder = build_open("result", 2, (struct build_options){0});

    for (uint32_t rank = 0; rank < 2; rank++) {
        build_thread(builder, rank, 0);
        for (int time = 0; time < SAMPLES; time++)
            add_sample(builder, &seed, time, &expected);
    }
    build_close(builder);

    json_t *down = report("hotspots --tree top-down result");

    for (int i = 0; i < FUNCTIONS; i++) {
        assert_near(of_function(down, NAMES[i], "self_s"), expected.self[i] * INTERVAL, 1e-9);
        assert_near(of_function(down, NAMES[i], "total_s"), expected.total[i] * INTERVAL, 1e-9);
    }
    assert_second_level(down, expected.outermost);
    assert_second_level(report("hotspots --tree bottom-up result"), expected.innermost);
    assert_near(number_at(report("hotspots --ranks 1 --from 0.1 result"), "samples"), SAMPLES - 100,
                1);
}

Test(samples_totals, text_shortens_long_template_names_and_json_does_not)
{
    const char *name = "void sort<std::vector<int, std::allocator<int> >, std::less<int> >"
                       "(std::vector<int, std::allocator<int> >&)";
    const char *shift = "std::basic_ostream<char, std::char_traits<char> >& operator<<"
                        "(std::basic_ostream<char, std::char_traits<char> >&, matrix const&)";

    enter_test_folder();

    struct builder *builder = build_open("result", 1, (struct build_options){0});

    build_thread(builder, 0, 0);
    build_sample(builder, 0, (const char *const[]){shift, name, NULL});
    build_close(builder);
    assert_contains(run_ok("tprof hotspots result"), " void sort<...>(std::vector<...>&)\n");
    assert_contains(run_ok("tprof hotspots result"), shift);
    cr_assert_eq(of_function(report("hotspots result"), name, "share"), 1);
}
