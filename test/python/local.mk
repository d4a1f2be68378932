if HAVE_SAMPLER
check_PROGRAMS += test/python/suite
TESTS += test/python/suite
test_python_suite_SOURCES = test/python/pythons.h test/python/decoding.c test/python/stacks.c \
	test/python/hazards.c test/python/fuzz.c libtrace/sampler/checked_memory.c \
	libtrace/sampler/python/exports.c libtrace/sampler/python/line_table.c \
	libtrace/sampler/python/text.c
test_python_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_python_suite_CFLAGS = $(SANITIZE_CFLAGS)
test_python_suite_LDADD = $(TEST_LIBS) -ldl
endif
EXTRA_DIST += test/python/programs test/python/line_tables_3.10.txt
