BASE_SOURCES = common/base/alloc.c common/base/alloc.h common/base/bounds.h \
	common/base/compiler.h common/base/return_address.h \
	common/base/endings.c common/base/endings.h common/base/files.c common/base/files.h \
	common/base/intern.c common/base/intern.h common/base/map.c common/base/map.h \
	common/base/pages.c common/base/pages.h common/base/program.c common/base/program.h \
	common/base/ranks.c common/base/ranks.h common/base/sort.h common/base/sys.h \
	common/base/text.h common/base/libraries.c common/base/libraries.h
# For the libraries that run in a traced process, each of which compiles its own copy.
FIND_OBJECT_SOURCES = common/base/find_object.c common/base/find_object.h

noinst_LTLIBRARIES += common/base/libbase.la common/base/libinstall.la common/base/libperf.la
common_base_libbase_la_SOURCES = $(BASE_SOURCES)
common_base_libperf_la_SOURCES = common/base/perf.c common/base/perf.h

common_base_libinstall_la_SOURCES = common/base/install.c common/base/install.h
common_base_libinstall_la_CPPFLAGS = $(AM_CPPFLAGS) -DBIN_TO_PRIVATE='"$(BIN_TO_PRIVATE)"' \
	-DBIN_TO_INCLUDE='"$(BIN_TO_INCLUDE)"'
BIN_TO_PRIVATE = $(shell realpath -m --relative-to='$(bindir)' '$(privatedir)')
BIN_TO_INCLUDE = $(shell realpath -m --relative-to='$(bindir)' '$(includedir)')
LINT_CPPFLAGS += -DBIN_TO_PRIVATE='"."' -DBIN_TO_INCLUDE='"."'
