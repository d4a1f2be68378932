BASE_SOURCES = base/alloc.c base/alloc.h base/files.c base/files.h base/intern.c base/intern.h \
	base/ranks.c base/ranks.h base/sys.h

noinst_LTLIBRARIES += base/libbase.la base/libinstall.la
base_libbase_la_SOURCES = $(BASE_SOURCES)

base_libinstall_la_SOURCES = base/install.c base/install.h
base_libinstall_la_CPPFLAGS = $(AM_CPPFLAGS) -DBIN_TO_PRIVATE='"$(BIN_TO_PRIVATE)"' \
	-DBIN_TO_INCLUDE='"$(BIN_TO_INCLUDE)"'
BIN_TO_PRIVATE = $(shell realpath -m --relative-to='$(bindir)' '$(privatedir)')
BIN_TO_INCLUDE = $(shell realpath -m --relative-to='$(bindir)' '$(includedir)')
LINT_CPPFLAGS += -DBIN_TO_PRIVATE='"."' -DBIN_TO_INCLUDE='"."'
