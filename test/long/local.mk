check_PROGRAMS += test/long/suite
TESTS += test/long/suite
test_long_suite_SOURCES = test/long/budget.c test/long/course.c test/long/damage.c \
	test/long/deaths.c test/long/distributed.c test/long/growth.c test/long/heap.c test/long/io.c \
	test/long/long.c test/long/long.h test/long/totals.c test/long/waits.c test/long/wandering.h
if HAVE_OPENCL
test_long_suite_SOURCES += test/long/gpu.c test/gpu/opencl.c
endif
test_long_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_long_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/long/programs
