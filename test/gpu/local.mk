check_PROGRAMS += test/gpu/units
TESTS += test/gpu/units
test_gpu_units_SOURCES = test/gpu/units.c gpu/busy.c gpu/clock.c gpu/ranges.c
test_gpu_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_gpu_units_CFLAGS = $(SANITIZE_CFLAGS)
test_gpu_units_LDADD = $(CRITERION_LIBS) -lm

if HAVE_OPENCL
check_PROGRAMS += test/gpu/suite
TESTS += test/gpu/suite
endif
test_gpu_suite_SOURCES = test/gpu/opencl.c test/gpu/opencl.h test/gpu/report.c test/gpu/life.c
test_gpu_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_gpu_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/gpu/programs
