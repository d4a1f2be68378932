check_PROGRAMS += test/sites/units test/sites/suite
TESTS += test/sites/units test/sites/suite

test_sites_units_SOURCES = test/sites/callees.c test/sites/libraries.c test/support/run.c \
	$(SYMBOLS_SOURCES) $(BASE_SOURCES)
test_sites_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_sites_units_CFLAGS = $(SANITIZE_CFLAGS)
test_sites_units_LDADD = $(CRITERION_LIBS) $(DW_LIBS) $(DEMANGLE_LIBS)

test_sites_suite_SOURCES = test/sites/sites.h test/sites/call_sites.c
if HAVE_SAMPLER
test_sites_suite_SOURCES += test/sites/entries.c test/sites/sources.c
endif
test_sites_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_sites_suite_LDADD = $(TEST_LIBS)
EXTRA_DIST += test/sites/programs
