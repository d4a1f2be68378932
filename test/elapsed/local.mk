check_PROGRAMS += test/elapsed/units
TESTS += test/elapsed/units
test_elapsed_units_SOURCES = test/elapsed/arithmetic.c libtrace/sampler/time/ledger.c \
	libtrace/sampler/time/pace.c
test_elapsed_units_CPPFLAGS = $(TEST_CPPFLAGS)
test_elapsed_units_CFLAGS = $(SANITIZE_CFLAGS)
test_elapsed_units_LDADD = $(CRITERION_LIBS) -lm

if HAVE_SAMPLER
check_PROGRAMS += test/elapsed/suite
TESTS += test/elapsed/suite
test_elapsed_suite_SOURCES = test/elapsed/scenes.c test/elapsed/scenes.h test/elapsed/running.c \
	test/elapsed/sleeping.c
test_elapsed_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_elapsed_suite_LDADD = $(TEST_LIBS)
endif
EXTRA_DIST += test/elapsed/programs
