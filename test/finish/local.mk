check_PROGRAMS += test/finish/suite
TESTS += test/finish/suite
EXTRA_DIST += test/finish/programs bench/files/count

test_finish_suite_SOURCES = test/finish/counted.c test/finish/counted.h test/finish/errors.c \
	test/finish/file_systems.c test/finish/finishers.c test/finish/readers.c test/finish/tables.c
test_finish_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_finish_suite_LDADD = $(TEST_LIBS)

# That suite has the converter under the sanitizers.
test_record_unit_SOURCES += test/finish/unit.c
