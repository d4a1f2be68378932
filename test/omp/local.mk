check_PROGRAMS += test/omp/suite test/omp/unit
TESTS += test/omp/suite test/omp/unit
EXTRA_DIST += test/omp/programs test/omp/places.awk

test_omp_suite_SOURCES = test/omp/common.c test/omp/common.h test/omp/constructs.c \
	test/omp/hybrid.c test/omp/omissions.c test/omp/regions.c test/omp/report.c \
	test/omp/sanitizer.c test/omp/swap.c test/omp/tasks.c test/omp/threads.c
test_omp_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_omp_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)

test_omp_unit_SOURCES = test/omp/teams.c test/omp/symbols.c tools/convert/records.c \
	tools/convert/families/threads/teams.c omp/swap/symbols.c
test_omp_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_omp_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_omp_unit_LDADD = $(TEST_LIBS)
