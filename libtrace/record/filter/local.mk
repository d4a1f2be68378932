RECORDER_SOURCES += $(RULES_SOURCES) libtrace/record/filter/verdicts.h \
	libtrace/record/filter_program.c libtrace/record/filter_program.h

private_PROGRAMS += libtrace/record/filter/tprof-filter
libtrace_record_filter_tprof_filter_SOURCES = libtrace/record/filter/main.c
libtrace_record_filter_tprof_filter_LDADD = common/filter/libfilter.la \
	common/symbols/libsymbols.la common/base/libbase.la
