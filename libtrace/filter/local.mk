# The rules alone, with which tracerun checks a filter. Link base/libbase.la too.
FILTER_RULES = libtrace/filter/rules.h libtrace/filter/list.h libtrace/filter/parse.c \
	libtrace/filter/match.c
noinst_LTLIBRARIES += libtrace/filter/librules.la
libtrace_filter_librules_la_SOURCES = $(FILTER_RULES)
EXTRA_DIST += libtrace/filter/fuzz.c

pkglib_LTLIBRARIES += libtrace/filter/libtrace-filter.la
libtrace_filter_libtrace_filter_la_SOURCES = libtrace/filter/module.c
libtrace_filter_libtrace_filter_la_LIBADD = libtrace/filter/librules.la libtrace/libsymbols.la \
	base/libbase.la
libtrace_filter_libtrace_filter_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
EXTRA_libtrace_filter_libtrace_filter_la_DEPENDENCIES = libtrace/libtrace.la

PATCH_FILES = libtrace/record/patch.c libtrace/record/patch_marker.h \
	libtrace/record/patch_code.c libtrace/record/patch_code.h \
	libtrace/record/patch_x86.c libtrace/record/patch_x86.h
RECORDER_SOURCES += $(PATCH_FILES)

include libtrace/user/local.mk
