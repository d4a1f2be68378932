if HAVE_CAPSTONE
check_PROGRAMS += test/loops/unit
TESTS += test/loops/unit
test_loops_unit_SOURCES = test/loops/assembled.h test/loops/decoding.c test/loops/foreign.c \
	test/loops/graphs.c test/loops/invariants.c test/loops/invariants.h test/loops/marks.c \
	test/loops/marks.h $(LOOPS_SOURCES)
test_loops_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_loops_unit_CFLAGS = $(SANITIZE_CFLAGS) $(LOOPS_CFLAGS)
test_loops_unit_LDADD = common/symbols/libsymbols.la $(TEST_LIBS) -ldl

if HAVE_SAMPLER
check_PROGRAMS += test/loops/suite
TESTS += test/loops/suite
test_loops_suite_SOURCES = test/loops/command.c test/loops/marks.c test/loops/marks.h \
	test/loops/verdicts.c
test_loops_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_loops_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)
endif
endif
EXTRA_DIST += test/loops/programs test/fuzz/code.c
