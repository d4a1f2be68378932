# The trace builder, which other suites and the benchmarks may link too.
check_LTLIBRARIES += test/tprof/libbuilder.la
test_tprof_libbuilder_la_SOURCES = test/tprof/builder.c test/tprof/builder.h
test_tprof_libbuilder_la_LIBADD = $(OTF2_LIBS)
