pkglib_LTLIBRARIES += libtrace/record/filter/libtrace-filter.la
libtrace_record_filter_libtrace_filter_la_SOURCES = libtrace/record/filter/library.c
libtrace_record_filter_libtrace_filter_la_LIBADD = common/filter/libfilter.la \
	common/symbols/libsymbols.la common/base/libbase.la
libtrace_record_filter_libtrace_filter_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
EXTRA_libtrace_record_filter_libtrace_filter_la_DEPENDENCIES = libtrace/libtrace.la
