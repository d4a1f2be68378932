check_PROGRAMS += test/waits/suite
TESTS += test/waits/suite
test_waits_suite_SOURCES = test/waits/efficiency.c test/waits/meetings.c test/waits/one_sided.c \
	test/waits/polls.c test/waits/programs.c test/tprof/support.c test/long/long.c
test_waits_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_waits_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)
EXTRA_test_waits_suite_DEPENDENCIES = test/tprof/sanitized$(EXEEXT)
EXTRA_DIST += test/waits/programs
