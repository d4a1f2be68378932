# Whoever links it also links common/base/libbase.la.
SYMBOLS_SOURCES = common/symbols/branches.c common/symbols/branches.h common/symbols/callee.c \
	common/symbols/callee.h common/symbols/linkage.c common/symbols/linkage.h \
	common/symbols/compilers.c common/symbols/compilers.h \
	common/symbols/copy_name.h common/symbols/demangle.c common/symbols/demangle.h \
	common/symbols/module_file.c common/symbols/module_file.h \
	common/symbols/own_line.c common/symbols/own_line.h common/symbols/scopes.c \
	common/symbols/scopes.h common/symbols/shorten.c common/symbols/shorten.h \
	common/symbols/source_checksum.h common/symbols/source_fit.c common/symbols/source_fit.h \
	common/symbols/stripped.c common/symbols/stripped.h common/symbols/symbols.c \
	common/symbols/symbols.h
noinst_LTLIBRARIES += common/symbols/libsymbols.la
common_symbols_libsymbols_la_SOURCES = $(SYMBOLS_SOURCES)
common_symbols_libsymbols_la_LIBADD = $(DW_LIBS) $(DEMANGLE_LIBS)
