# The recorder, with hooks that read a slow counter.
check_LTLIBRARIES += test/arm/libtrace.la
test_arm_libtrace_la_SOURCES = test/arm/slow_counter.h libtrace/record/hooks.c common/format/clock.c
test_arm_libtrace_la_CPPFLAGS = $(AM_CPPFLAGS) -include $(srcdir)/test/arm/slow_counter.h
test_arm_libtrace_la_LIBADD = $(libtrace_libtrace_la_LIBADD) \
	$(filter-out %/hooks.lo %/clock.lo,$(libtrace_libtrace_la_OBJECTS))
test_arm_libtrace_la_DEPENDENCIES = libtrace/libtrace.la
test_arm_libtrace_la_LDFLAGS = $(libtrace_libtrace_la_LDFLAGS) -rpath $(pkglibdir)

check_PROGRAMS += test/arm/suite
TESTS += test/arm/suite
test_arm_suite_SOURCES = test/arm/slow_counter.c test/arm/core_kinds.c common/format/clock.c \
	libtrace/sampler/counter_perf.c common/base/perf.c
test_arm_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_arm_suite_CFLAGS = $(SANITIZE_CFLAGS)
test_arm_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/arm/programs
