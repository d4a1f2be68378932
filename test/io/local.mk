check_PROGRAMS += test/io/suite
TESTS += test/io/suite
test_io_suite_SOURCES = test/io/files.h test/io/posix.c test/io/stdio.c test/io/mpi.c test/io/layers.c \
	test/io/report.c test/io/metadata.c test/io/other_ways.c test/io/unchanged.c
test_io_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_io_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/io/programs
