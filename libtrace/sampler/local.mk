noinst_LTLIBRARIES += libtrace/sampler/libcounters.la
libtrace_sampler_libcounters_la_SOURCES = libtrace/sampler/counter_events.c \
	libtrace/sampler/counter_events.h libtrace/sampler/counter_papi.h \
	libtrace/sampler/counter_perf.c libtrace/sampler/counter_perf.h \
	libtrace/sampler/counter_set.c libtrace/sampler/counter_set.h
if HAVE_PAPI
libtrace_sampler_libcounters_la_SOURCES += libtrace/sampler/counter_papi.c
else
libtrace_sampler_libcounters_la_SOURCES += libtrace/sampler/counter_no_papi.c
endif
libtrace_sampler_libcounters_la_CFLAGS = $(AM_CFLAGS) $(PAPI_CFLAGS)
libtrace_sampler_libcounters_la_LIBADD = common/base/libperf.la $(PAPI_LIBS)

pkglib_LTLIBRARIES += libtrace/sampler/libtrace-counters.la
libtrace_sampler_libtrace_counters_la_SOURCES = libtrace/sampler/counter_adapter.c
libtrace_sampler_libtrace_counters_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
libtrace_sampler_libtrace_counters_la_LIBADD = libtrace/sampler/libcounters.la
EXTRA_libtrace_sampler_libtrace_counters_la_DEPENDENCIES = libtrace/libtrace.la

private_PROGRAMS += libtrace/sampler/tprof-counters
libtrace_sampler_tprof_counters_SOURCES = libtrace/sampler/counter_probe.c
libtrace_sampler_tprof_counters_LDADD = libtrace/sampler/libcounters.la

if HAVE_SAMPLER
FRAMES_SOURCES = libtrace/sampler/frames/apply.c libtrace/sampler/frames/entry.c \
	libtrace/sampler/frames/entry.h libtrace/sampler/frames/find.c \
	libtrace/sampler/frames/reader.h libtrace/sampler/frames/rule.h
pkglib_LTLIBRARIES += libtrace/sampler/libtrace-samples.la
SAMPLER_SOURCES = libtrace/sampler/checked_memory.c libtrace/sampler/checked_memory.h \
	libtrace/sampler/sample_stack.c libtrace/sampler/sample_stack.h
include libtrace/sampler/time/local.mk
include libtrace/sampler/python/local.mk
libtrace_sampler_libtrace_samples_la_SOURCES = $(SAMPLER_SOURCES) libtrace/sampler/sample_adapter.c \
	libtrace/sampler/sample_alarm.c libtrace/sampler/sample_alarm.h \
	libtrace/sampler/signal_source.c libtrace/sampler/signal_source.h \
	libtrace/sampler/sample_threads.c libtrace/sampler/sample_threads.h \
	libtrace/sampler/sample_unwind.c libtrace/sampler/sample_unwind.h $(FRAMES_SOURCES) \
	$(FIND_OBJECT_SOURCES)
libtrace_sampler_libtrace_samples_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) \
	-Wl,--version-script=$(srcdir)/libtrace/record/versions.map
libtrace_sampler_libtrace_samples_la_LIBADD = common/base/libperf.la
EXTRA_libtrace_sampler_libtrace_samples_la_DEPENDENCIES = libtrace/libtrace.la \
	libtrace/record/versions.map
endif
