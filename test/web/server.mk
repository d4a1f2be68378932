# What the tests of tprof serve need.
EXTRA_DIST += test/fuzz/words.c
