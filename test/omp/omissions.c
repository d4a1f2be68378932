/* Tests that a result names the OpenMP constructs that it lacks. */
#include "test/omp/common.h"

/* Runs a program whose main function is `body`. */
static void run_main(const char *compiler, const char *options, const char *body)
{
    write_text("body.h", body);
    write_text("main.c", "#include <tprof.h>\n"
                         "int main(void) {\n"
                         "  int values[9] = {0};\n"
                         "#include \"body.h\"\n"
                         "  return values[0];\n"
                         "}\n");
    run_ok("rm -rf run; %s -fopenmp -I\"$SRC\"/libtrace/user main.c -o plain && "
           "tracerun %s -o run ./plain",
           compiler, options);
}

static void assert_named(const char *words)
{
    assert_contains(json_dumps(json_object_get(report("omp run"), "notes"), 0), words);
    assert_contains(json_dumps(report("info run"), 0), words);
}

Test(omp_omissions, offloading)
{
    static const char body[] = "#pragma omp target map(values)\n"
                               "values[1]++;\n"
                               "#pragma omp parallel num_threads(1)\n"
                               "values[2]++;\n";

    run_main("clang -fopenmp-targets=$(clang -dumpmachine) -Wl,-rpath,$(llvm-config --libdir)", "",
             body);
    assert_named("target constructs");
    run_main("gcc", "", "#pragma omp target map(values)\nvalues[1]++;\n");
    assert_named("GOMP_target");
}

Test(omp_omissions, a_region_that_outlasts_the_pause_of_its_fork)
{
    run_main("gcc", "--paused",
             "#pragma omp parallel num_threads(2)\n"
             "#pragma omp master\n"
             "tprof_resume();\n"
             "#pragma omp parallel num_threads(2)\n"
             "#pragma omp master\n"
             "values[1]++;\n");
    assert_named("began in a pause");
    cr_assert(json_is_null(json_object_get(report("omp run"), "serial_s")));

    run_main("gcc", "--paused",
             "for (int i = 0; i < 2; i++) {\n"
             "#pragma omp parallel num_threads(2)\n"
             "#pragma omp master\n"
             "  values[1]++;\n"
             "  tprof_resume();\n"
             "}\n");
    cr_assert_gt(number_at(report("omp run"), "serial_s"), 0);
}

Test(omp_omissions, another_tool_is_started_as_without_tprof)
{
    write_text("tool.c", "#include <omp-tools.h>\n"
                         "#include <stdio.h>\n"
                         "static int start(ompt_function_lookup_t l, int d, ompt_data_t *t) {\n"
                         "  return puts(\"the other tool\");\n"
                         "}\n"
                         "static void end(ompt_data_t *t) {}\n"
                         "ompt_start_tool_result_t *ompt_start_tool(unsigned v, const char *r) {\n"
                         "  static ompt_start_tool_result_t tool = {start, end};\n"
                         "  return &tool;\n"
                         "}\n");
    run_ok("clang -shared -fPIC tool.c -o tool.so");
    run_main("clang -Wl,--no-as-needed ./tool.so", "",
             "#pragma omp parallel num_threads(1)\nvalues[1]++;\n");
    assert_named("another OMPT tool");
    assert_contains(run_ok("tracerun -o again ./plain"), "the other tool");

    run_ok("rm -r run; clang -fopenmp -I\"$SRC\"/libtrace/user main.c -o plain && "
           "OMP_TOOL_LIBRARIES=./tool.so tracerun -o run ./plain");
    assert_named("OMP_TOOL_LIBRARIES");
}

Test(omp_omissions, text_shortens_a_long_name_and_json_does_not)
{
    write_text("long.cc", "#include <map>\n"
                          "#include <string>\n"
                          "template <class T> void solve(T &) {\n"
                          "#pragma omp parallel num_threads(2)\n"
                          "#pragma omp critical\n"
                          "  ;\n"
                          "}\n"
                          "int main() { std::map<std::string, int> m; solve(m); }\n");
    run_ok("g++ -g -fopenmp long.cc -o plain && tracerun -o run ./plain");
    cr_assert_eq(count_of(run_ok("tprof omp run"), "solve<...>(std::map<...>&)@long.cc"), 2);
    row_like(report("omp run"), "regions", "*solve<std::map<*");
}
