check_PROGRAMS += test/launch/suite test/launch/slurm
TESTS += test/launch/suite test/launch/slurm
EXTRA_DIST += test/launch/programs test/launch/with-slurm

test_launch_suite_SOURCES = test/launch/launchers.c test/launch/ring.c test/launch/ring.h \
	test/launch/unknown.c
test_launch_suite_CPPFLAGS = $(TEST_CPPFLAGS)
test_launch_suite_LDADD = $(TEST_LIBS)

test_launch_slurm_SOURCES = test/launch/ring.c test/launch/ring.h test/launch/slurm.c
test_launch_slurm_CPPFLAGS = $(TEST_CPPFLAGS)
test_launch_slurm_LDADD = $(TEST_LIBS)
