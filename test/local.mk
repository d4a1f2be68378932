# Each folder holds one Criterion suite and, under programs/, the programs that it traces.
# A suite of end-to-end tests is built with TEST_CPPFLAGS and TEST_LIBS. A suite of unit tests also
# takes SANITIZE_CFLAGS and lists the sources that it tests, so that they are sanitized too.
STAGE = $(abs_builddir)/test/stage
TEST_CPPFLAGS = $(AM_CPPFLAGS) $(CRITERION_CFLAGS) -DTEST_SOURCE_DIR='"$(abs_srcdir)"' \
	-DTEST_BUILD_DIR='"$(abs_builddir)"' -DTEST_BIN_DIR='"$(STAGE)$(bindir)"' \
	-DTEST_LIB_DIR='"$(STAGE)$(libdir)"' -DTEST_DOC_DIR='"$(STAGE)$(docdir)"'
TEST_LIBS = test/libsupport.la $(CRITERION_LIBS) $(JANSSON_LIBS) -lm
SANITIZE_CFLAGS = $(AM_CFLAGS) -fsanitize=address,undefined -fno-sanitize-recover=all
# What is compiled for the tests alone takes half the time when it is hardly optimised.
%.o: override CFLAGS += $(if $(filter test/%,$@)$(findstring /test_,$@),-Og)

check_LTLIBRARIES += test/libsupport.la
test_libsupport_la_SOURCES = test/support/run.c test/support/run.h \
	test/support/result.c test/support/result.h test/support/random.h
test_libsupport_la_CPPFLAGS = $(TEST_CPPFLAGS)
test_libsupport_la_LIBADD = common/base/libbase.la

# The tests use tprof as it is installed.
check_DATA = stage
.PHONY: stage
stage: all-am
	$(AM_V_GEN)$(MAKE) $(AM_MAKEFLAGS) -s install DESTDIR='$(STAGE)' >test/stage.log 2>&1 || \
		{ cat test/stage.log; exit 1; }
CLEANFILES += test/stage.log
clean-local:
	rm -rf '$(STAGE)' test/scratch

# Each suite runs one test at a time, because make -j runs the suites side by side.
# Criterion logs a skipped test only when it is verbose. It also ignores the status with which
# LeakSanitizer ends a test, but not an abort.
AM_TESTS_ENVIRONMENT = export CRITERION_JOBS=1 CRITERION_VERBOSITY_LEVEL=1 \
	ASAN_OPTIONS=abort_on_error=1;

check_PROGRAMS += test/support/suite
TESTS += test/support/suite
test_support_suite_SOURCES = test/support/run_test.c
test_support_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_support_suite_LDADD = $(TEST_LIBS)

check_PROGRAMS += test/upgrade/suite
TESTS += test/upgrade/suite
test_upgrade_suite_SOURCES = test/upgrade/names.c
test_upgrade_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_upgrade_suite_LDADD = $(TEST_LIBS)

include test/common/local.mk
include test/mpi/local.mk
include test/omp/local.mk
include test/io/local.mk
include test/memory/local.mk
include test/gpu/local.mk
include test/samples/local.mk
include test/harmless/local.mk
include test/elapsed/local.mk
include test/sites/local.mk
include test/python/local.mk
include test/loops/local.mk
include test/record/local.mk
include test/long/local.mk
include test/finish/local.mk
include test/tracecc/local.mk
include test/tprof/local.mk
include test/waits/local.mk
include test/hang/local.mk
include test/advice/local.mk
include test/compare/local.mk
include test/setup/local.mk
include test/install/local.mk
include test/launch/local.mk
include test/arm/local.mk
include test/web/local.mk
EXTRA_DIST += test/support/nesting.awk
