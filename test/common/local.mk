check_PROGRAMS += test/common/units test/common/suite
TESTS += test/common/units test/common/suite

test_common_units_SOURCES = test/common/intern.c test/common/map.c test/common/ranks.c \
	test/common/demangle.c test/common/shorten.c test/common/symbols.c test/support/run.c \
	$(SYMBOLS_SOURCES) $(BASE_SOURCES)
test_common_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_common_units_CFLAGS = $(SANITIZE_CFLAGS)
test_common_units_LDADD = $(CRITERION_LIBS) $(DW_LIBS) $(DEMANGLE_LIBS)

test_common_suite_SOURCES = test/common/includes.c test/common/manual.c
test_common_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_common_suite_LDADD = $(TEST_LIBS)
