check_PROGRAMS += test/setup/suite test/setup/unit
TESTS += test/setup/suite test/setup/unit
EXTRA_DIST += test/setup/programs

test_setup_suite_SOURCES = test/setup/cost.c test/setup/setup.c test/setup/summary.c
test_setup_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_setup_suite_LDADD = test/tprof/libbuilder.la common/settings/libsettings.la $(TEST_LIBS)

test_setup_unit_SOURCES = test/setup/unit.c test/setup/fuzz.c libtrace/record/setup/cpuinfo.c \
	common/symbols/compilers.c common/symbols/module_file.c $(BASE_SOURCES)
test_setup_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_setup_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_setup_unit_LDADD = $(CRITERION_LIBS) $(DW_LIBS)
