/* Tests the search for a module that serves before glibc 2.35, which has no _dl_find_object. */
#include "test/harmless/scenes.h"

#define WITH_SEARCH " -O1 -D_GNU_SOURCE -I\"$SRC\" \"$SRC\"/common/base/find_object.c "
#define SAMPLES "\"$SRC/test/samples/programs\""
#define PLUGIN "gcc -O1 -shared -fPIC " SAMPLES "/plugin.c "

/* Two of the plugins are linked for an address other than 0, which only one of them can get. */
Test(loader, link_maps_give_the_loaders_answers)
{
    run_ok(PLUGIN "-o plugin0.so; " PLUGIN "-Wl,-Ttext-segment=0x20000000 -o plugin6.so\n"
                  "for i in 1 2 3 4 5; do cp plugin0.so plugin$i.so; done\n"
                  "cp plugin6.so plugin7.so\n"
                  "gcc -fsanitize=address,undefined -fno-sanitize-recover" WITH_SEARCH PROGRAMS
                  "/link_maps.c -o link_maps");

    const char *out = run_ok("./link_maps threads");

    cr_assert_gt(number_in(out), 4000);
    assert_contains(out, " 0 wrong");
    run_ok("gcc -no-pie" WITH_SEARCH PROGRAMS "/link_maps.c -o link_maps");
    assert_contains(run_ok("./link_maps threads"), " 0 wrong");
    cr_assert_str_eq(run_ok("./link_maps sandbox"), "64 asked, 0 wrong\n");
}

Test(loader, a_miss_is_not_believed_while_the_link_maps_move)
{
    run_ok(PLUGIN "-o plugin0.so; for i in 1 2 3 4 5 6; do cp plugin0.so plugin$i.so; done\n"
                  "gcc -Dsyscall=meddling_syscall" WITH_SEARCH PROGRAMS
                  "/link_maps.c -o link_maps");
    cr_assert_str_eq(run_ok("./link_maps meddled"), "3 pairs moved, 17 asked, 0 wrong\n");
}

Test(loader, samples_need_only_link_maps_beside_dlopen_and_dlclose)
{
    run_ok("for name in first second; do " PLUGIN "-DNAME=$name -o $name.so; done\n"
           "gcc -shared -fPIC -Wl,-z,now" WITH_SEARCH PROGRAMS "/old_loader.c -o old_loader.so\n"
           "g++ -O1 -pthread " SAMPLES "/runtime.cc -o runtime");
    cr_assert_str_eq(
        run_ok("LD_PRELOAD=$PWD/old_loader.so " TRACED "--sample-rate 20000 ./runtime"),
        "4001 destroyed, 0 failures, by libgcc_s.so.1\nthe old loader was asked\n");

    json_t *row = find_row(report("hotspots result"), "functions", "name", "dlopen");

    cr_assert_gt(number_at(row, "total_s"), 0);
}
