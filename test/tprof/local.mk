# The trace builder, which other suites and the benchmarks may link too.
check_LTLIBRARIES += test/tprof/libbuilder.la
test_tprof_libbuilder_la_SOURCES = test/tprof/builder.c test/tprof/builder.h \
	test/tprof/builder_definitions.c test/tprof/building.h
test_tprof_libbuilder_la_LIBADD = $(OTF2_LIBS)

check_PROGRAMS += bench/reading/generate
bench_reading_generate_SOURCES = bench/reading/generate.c
bench_reading_generate_LDADD = test/tprof/libbuilder.la common/base/libbase.la

# Most of the tests run tprof as built with the sanitizers.
check_PROGRAMS += test/tprof/sanitized
test_tprof_sanitized_SOURCES = $(tools_tprof_tprof_SOURCES) $(BASE_SOURCES) test/tprof/sanitizers.c
nodist_test_tprof_sanitized_SOURCES = $(TPROF_BUILT)
test_tprof_sanitized_CFLAGS = $(SANITIZE_CFLAGS) $(TPROF_CFLAGS)
test_tprof_sanitized_LDADD = $(TPROF_LIBS)

check_PROGRAMS += test/tprof/suite
TESTS += test/tprof/suite
test_tprof_suite_SOURCES = test/tprof/support.c test/tprof/support.h test/tprof/cli.c \
	test/tprof/diagnosis.c test/tprof/export.c test/tprof/gaps.c \
	test/tprof/profile.c test/tprof/schedules.c test/tprof/tables.c \
	test/tprof/large.c test/tprof/launch.c test/tprof/reading.c test/tprof/writing.c \
	tools/tprof/output/pprof.c
test_tprof_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_tprof_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)
EXTRA_test_tprof_suite_DEPENDENCIES = test/tprof/sanitized$(EXEEXT) bench/reading/generate$(EXEEXT)

check_PROGRAMS += test/tprof/unit
TESTS += test/tprof/unit
test_tprof_unit_SOURCES = test/tprof/rows.c tools/tprof/output/json.c tools/tprof/output/report.c \
	tools/tprof/output/rows.c tools/tprof/output/terminal.c tools/tprof/output/text.c \
	tools/tprof/output/units.c tools/tprof/reader/safe_text.c test/tprof/cut_causes.c \
	tools/tprof/diagnosis/waits/cut_causes.c tools/tprof/diagnosis/waits/excesses.c test/tprof/units.c
test_tprof_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_tprof_unit_CFLAGS = $(SANITIZE_CFLAGS) $(TPROF_CFLAGS)
test_tprof_unit_LDADD = common/base/libbase.la $(CRITERION_LIBS) $(JANSSON_LIBS) -lm
