check_PROGRAMS += test/advice/suite
TESTS += test/advice/suite
test_advice_suite_SOURCES = test/advice/scenes.c test/advice/scenes.h test/advice/table.c \
	test/advice/contention.c test/advice/verdict.c
test_advice_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_advice_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/advice/programs
