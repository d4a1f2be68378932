check_PROGRAMS += test/samples/suite
TESTS += test/samples/suite
test_samples_suite_SOURCES = test/samples/sampled.h test/samples/counters.c
if HAVE_SAMPLER
test_samples_suite_SOURCES += test/samples/hotspots.c test/samples/unwinding.c \
	test/samples/harmless.c test/samples/together.c
endif
test_samples_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_samples_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/samples/programs
