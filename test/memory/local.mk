check_PROGRAMS += test/memory/suite test/memory/units
TESTS += test/memory/suite test/memory/units
test_memory_suite_SOURCES = test/memory/tracking.c
test_memory_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_memory_suite_LDADD = $(TEST_LIBS)
test_memory_units_SOURCES = test/memory/units.c memory/blocks.c memory/heap.c \
	memory/rate_limit.c $(UNWIND_FILES)
test_memory_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_memory_units_CFLAGS = $(SANITIZE_CFLAGS)
test_memory_units_LDADD = $(CRITERION_LIBS)
EXTRA_DIST += test/memory/programs
