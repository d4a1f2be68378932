check_PROGRAMS += test/samples/suite
TESTS += test/samples/suite
test_samples_suite_SOURCES = test/samples/sampled.h test/samples/counters.c test/samples/totals.c
if HAVE_SAMPLER
test_samples_suite_SOURCES += test/samples/hotspots.c test/samples/merged.c test/samples/unwinding.c \
	test/samples/harmless.c test/samples/lagging.c
if HAVE_OPENCL
test_samples_suite_SOURCES += test/samples/together.c test/gpu/opencl.c
endif
endif
test_samples_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_samples_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)
EXTRA_DIST += test/samples/programs
