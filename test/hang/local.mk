check_PROGRAMS += test/hang/suite
TESTS += test/hang/suite
test_hang_suite_SOURCES = test/hang/built.c test/hang/runs.c
test_hang_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_hang_suite_LDADD = test/tprof/libbuilder.la $(TEST_LIBS)

check_PROGRAMS += test/hang/unit
TESTS += test/hang/unit
test_hang_unit_SOURCES = test/hang/fuzz.c test/hang/small_trace.c test/hang/small_trace.h \
	test/hang/verdicts.c tools/tprof/output/units.c \
	tools/tprof/diagnosis/hang/explanation.c tools/tprof/diagnosis/hang/matching.c \
	tools/tprof/diagnosis/hang/needs.c tools/tprof/diagnosis/hang/parties.c \
	tools/tprof/diagnosis/hang/places.c tools/tprof/diagnosis/hang/standings.c \
	tools/tprof/diagnosis/hang/verdict.c tools/tprof/diagnosis/hang/wait_graph.c \
	tools/tprof/diagnosis/hang/words.c
test_hang_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_hang_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_hang_unit_LDADD = common/base/libbase.la $(CRITERION_LIBS) $(JANSSON_LIBS) -lm

EXTRA_DIST += test/hang/observe test/hang/programs
