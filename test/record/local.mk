check_PROGRAMS += test/record/suite
TESTS += test/record/suite
EXTRA_DIST += test/record/programs test/agrees-with-checker

test_record_suite_SOURCES = test/record/toolchains.c test/record/toolchains.h test/record/death.c \
	test/record/harmless.c test/record/life.c test/record/limits.c test/record/results.c test/record/stack.c \
	test/record/stored.c test/record/tracerun.c test/record/unseen.c test/record/watcher.c
test_record_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_record_suite_LDADD = common/settings/libsettings.la $(TEST_LIBS)

check_PROGRAMS += test/record/unit
TESTS += test/record/unit
EXTRA_DIST += test/record/fixtures test/fuzz/run test/fuzz/seed-spool test/fuzz/ranks.c \
	test/fuzz/settings.c test/fuzz/filter.c test/fuzz/pages.c test/fuzz/program.c test/fuzz/record \
	test/fuzz/sums.c test/fuzz/totals.c

test_record_unit_SOURCES = test/record/unit.c test/record/damage.c test/fuzz/spool.c \
	test/fuzz/parts.h test/fuzz/pieces.h test/fuzz/target.h test/support/run.c common/settings/settings.c \
	$(SYMBOLS_SOURCES) $(CONVERT_SOURCES) $(FORMAT_SOURCES) $(SUMS_SOURCES) $(BASE_SOURCES)
test_record_unit_SOURCES += test/record/starvation.c tools/watch/starvation.c
test_record_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_record_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_record_unit_LDADD = $(CRITERION_LIBS) $(OTF2_LIBS) $(DW_LIBS) $(DEMANGLE_LIBS) $(ZLIB_LIBS) -lm
