check_PROGRAMS += test/mpi/suite
TESTS += test/mpi/suite
test_mpi_suite_SOURCES = test/mpi/launch.c test/mpi/launch.h test/mpi/fortran.c test/mpi/loading.c \
	test/mpi/ranks.c test/mpi/records.c
test_mpi_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_mpi_suite_LDADD = $(TEST_LIBS)

EXTRA_DIST += test/mpi/matched.awk test/mpi/records.awk test/mpi/programs
