# libtrace-omp is in every traced process, so it must not need an OpenMP runtime. It reads the
# settings itself, because it decides on the swap before the recorder may start: see swap/swap.h.
pkglib_LTLIBRARIES += omp/libtrace-omp.la
omp_libtrace_omp_la_SOURCES = omp/gomp.h omp/locks.h omp/next.h omp/objects.c omp/objects.h \
	omp/runtime.c omp/runtime.h omp/posix/call.h omp/posix/registry.c omp/posix/registry.h \
	omp/posix/threads.c omp/swap/compatibility.c omp/swap/compatibility.h omp/swap/swap.c \
	omp/swap/swap.h omp/swap/symbols.c omp/swap/symbols.h common/base/ranks.c
omp_libtrace_omp_la_CPPFLAGS = $(AM_CPPFLAGS) $(OMPT_CPPFLAGS)
omp_libtrace_omp_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wl,-z,initfirst $(ADAPTER_LIBS) $(UNWIND_LDFLAGS)
omp_libtrace_omp_la_CFLAGS = $(AM_CFLAGS) $(UNWIND_CFLAGS)
omp_libtrace_omp_la_LIBADD = common/settings/libsettings.la
EXTRA_omp_libtrace_omp_la_DEPENDENCIES = libtrace/libtrace.la

pkglib_LTLIBRARIES += omp/libtrace-locks.la
omp_libtrace_locks_la_SOURCES = omp/posix/locks.c
omp_libtrace_locks_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) -Wl,omp/.libs/libtrace-omp.so
EXTRA_omp_libtrace_locks_la_DEPENDENCIES = omp/libtrace-omp.la

if HAVE_OMPT
omp_libtrace_omp_la_SOURCES += omp/ompt/callbacks.h omp/ompt/constructs.c omp/ompt/doacross.c \
	omp/ompt/exclusion.c omp/ompt/frames.c omp/ompt/frames.h omp/ompt/series.c omp/ompt/series.h \
	omp/ompt/sites.c omp/ompt/taskloops.c omp/ompt/taskloops.h omp/ompt/tasks.c omp/ompt/teams.c \
	omp/ompt/throttle.c omp/ompt/throttle.h omp/ompt/tool.c $(UNWIND_FILES)

# libtrace-gomp is only ever preloaded beside libomp and libtrace-omp, which define the symbols that
# it leaves undefined.
pkglib_LTLIBRARIES += omp/libtrace-gomp.la
omp_libtrace_gomp_la_SOURCES = omp/swap/defaults.c omp/swap/dependences.c \
	omp/swap/dependences.h omp/swap/entries.h omp/swap/iterations.h omp/swap/libgomp.c \
	omp/swap/last_thread.c omp/swap/last_thread.h omp/swap/libgomp.h omp/swap/locks.c \
	omp/swap/regions.c omp/swap/roots.c omp/swap/roots.h omp/swap/schedule.c omp/swap/schedule.h \
	omp/swap/tasks.c omp/swap/work.c omp/swap/work.h
omp_libtrace_gomp_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wl,omp/.libs/libtprof-wait.so
omp_libtrace_gomp_la_LIBADD = -ldl
EXTRA_omp_libtrace_gomp_la_DEPENDENCIES = omp/libtprof-wait.la

pkglib_LTLIBRARIES += omp/libtprof-wait.la
omp_libtprof_wait_la_SOURCES = omp/swap/waiting.c omp/swap/waiting.h
omp_libtprof_wait_la_LDFLAGS = $(RECORDER_LDFLAGS)
else
omp_libtrace_omp_la_SOURCES += $(FIND_OBJECT_SOURCES)
endif
