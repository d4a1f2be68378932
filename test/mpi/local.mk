check_PROGRAMS += test/mpi/suite
TESTS += test/mpi/suite
test_mpi_suite_SOURCES = test/mpi/launch.c test/mpi/launch.h test/mpi/fortran.c test/mpi/loading.c \
	test/mpi/callbacks.c test/mpi/pairing.c test/mpi/ranks.c test/mpi/records.c test/mpi/report.c \
	test/mpi/communicators.c test/mpi/eztrace.c test/mpi/unseen.c test/mpi/abi.c \
	test/long/long.c test/long/long.h
test_mpi_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_mpi_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)

check_PROGRAMS += test/mpi/units
TESTS += test/mpi/units
test_mpi_units_SOURCES = test/mpi/align.c test/mpi/damage.c test/mpi/table.c mpi/table.c \
	tools/convert/families/mpi/clock_align.c tools/convert/families/mpi/clock_fit_greedy.c \
	tools/convert/families/mpi/clock_fit_squares.c tools/convert/families/mpi/events.c \
	tools/convert/families/mpi/grid.c tools/convert/families/mpi/groups.c \
	tools/convert/families/mpi/mark_sampler.c tools/convert/families/mpi/rma.c \
	tools/convert/families/mpi/unify.c tools/convert/families/mpi/unrecorded.c \
	tools/convert/families/mpi/late.c
test_mpi_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_mpi_units_CFLAGS = $(SANITIZE_CFLAGS)
test_mpi_units_LDADD = tools/convert/libconvert.la $(TEST_LIBS)

# For bench/ranks.
check_PROGRAMS += bench/ranks/generate
bench_ranks_generate_SOURCES = bench/ranks/generate.c
bench_ranks_generate_LDADD = tools/convert/libconvert.la common/base/libbase.la

EXTRA_DIST += test/mpi/arrows.awk test/mpi/matched.awk test/mpi/records.awk test/mpi/programs
