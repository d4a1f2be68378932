noinst_LTLIBRARIES += libtrace/sampler/libmeter.la
libtrace_sampler_libmeter_la_SOURCES = libtrace/sampler/events.c libtrace/sampler/events.h \
	libtrace/sampler/meter.c libtrace/sampler/meter.h libtrace/sampler/papi.h
if HAVE_PAPI
libtrace_sampler_libmeter_la_SOURCES += libtrace/sampler/papi.c
else
libtrace_sampler_libmeter_la_SOURCES += libtrace/sampler/no_papi.c
endif
libtrace_sampler_libmeter_la_CFLAGS = $(AM_CFLAGS) $(PAPI_CFLAGS)
libtrace_sampler_libmeter_la_LIBADD = common/base/libperf.la $(PAPI_LIBS)

pkglib_LTLIBRARIES += libtrace/sampler/libtrace-counters.la
libtrace_sampler_libtrace_counters_la_SOURCES = libtrace/sampler/counters.c
libtrace_sampler_libtrace_counters_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
libtrace_sampler_libtrace_counters_la_LIBADD = libtrace/sampler/libmeter.la
EXTRA_libtrace_sampler_libtrace_counters_la_DEPENDENCIES = libtrace/libtrace.la

private_PROGRAMS += libtrace/sampler/tprof-counters
libtrace_sampler_tprof_counters_SOURCES = libtrace/sampler/probe.c
libtrace_sampler_tprof_counters_LDADD = libtrace/sampler/libmeter.la

if HAVE_SAMPLER
pkglib_LTLIBRARIES += libtrace/sampler/libtrace-samples.la libtrace/sampler/libtrace-unwind.la
libtrace_sampler_libtrace_samples_la_SOURCES = libtrace/sampler/sampler.c \
	libtrace/sampler/signals.c libtrace/sampler/signals.h \
	libtrace/sampler/ticker.c libtrace/sampler/ticker.h
libtrace_sampler_libtrace_samples_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
libtrace_sampler_libtrace_samples_la_LIBADD = common/base/libperf.la
EXTRA_libtrace_sampler_libtrace_samples_la_DEPENDENCIES = libtrace/libtrace.la

libtrace_sampler_libtrace_unwind_la_SOURCES = libtrace/sampler/unwind.c libtrace/sampler/unwind.h
libtrace_sampler_libtrace_unwind_la_CFLAGS = $(AM_CFLAGS) $(UNWIND_CFLAGS)
libtrace_sampler_libtrace_unwind_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS)
libtrace_sampler_libtrace_unwind_la_LIBADD = $(UNWIND_LIBS)
EXTRA_libtrace_sampler_libtrace_unwind_la_DEPENDENCIES = libtrace/libtrace.la
endif
