check_PROGRAMS += test/tracecc/units
TESTS += test/tracecc/units
test_tracecc_units_SOURCES = test/tracecc/rules_test.c test/tracecc/patch_test.c $(FILTER_SOURCES) \
	$(PATCH_SOURCES) common/base/alloc.c common/base/files.c common/base/program.c
test_tracecc_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_tracecc_units_CFLAGS = $(SANITIZE_CFLAGS)
test_tracecc_units_LDADD = $(CRITERION_LIBS)

check_PROGRAMS += test/tracecc/suite
TESTS += test/tracecc/suite
test_tracecc_suite_SOURCES = test/tracecc/traced.c test/tracecc/traced.h \
	test/tracecc/choice_test.c test/tracecc/clang_test.c test/tracecc/control_test.c \
	test/tracecc/delicate_test.c test/tracecc/filter_test.c test/tracecc/phases_test.c \
	test/tracecc/tail_calls_test.c test/tracecc/throttle_test.c test/tracecc/wrapper_test.c
test_tracecc_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_tracecc_suite_LDADD = $(TEST_LIBS)

EXTRA_DIST += test/tracecc/programs
