if HAVE_SAMPLER
check_PROGRAMS += test/harmless/suite test/harmless/unit
TESTS += test/harmless/suite test/harmless/unit
test_harmless_suite_SOURCES = test/harmless/default.c test/harmless/loader.c test/harmless/runtimes.c \
	test/harmless/scenes.h test/harmless/signals.c test/harmless/stacks.c
test_harmless_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_harmless_suite_LDADD = $(TEST_LIBS)

test_harmless_unit_SOURCES = test/harmless/unit.c test/harmless/fuzz_frames.c \
	test/harmless/fuzz_frames.h $(FRAMES_SOURCES)
test_harmless_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_harmless_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_harmless_unit_LDADD = $(CRITERION_LIBS)
endif
EXTRA_DIST += test/harmless/programs
