check_PROGRAMS += test/compare/suite
TESTS += test/compare/suite
test_compare_suite_SOURCES = test/compare/diff.c test/compare/scale.c test/compare/real_runs.c \
	test/compare/traces.c test/compare/traces.h test/tprof/support.c
test_compare_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_compare_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)
EXTRA_test_compare_suite_DEPENDENCIES = test/tprof/sanitized$(EXEEXT)

EXTRA_DIST += test/compare/programs
