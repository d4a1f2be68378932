pkglib_LTLIBRARIES += memory/libtrace-memory.la
memory_libtrace_memory_la_SOURCES = memory/wrappers.c memory/tracker.c memory/tracker.h \
	memory/heap.c memory/heap.h memory/blocks.c memory/blocks.h memory/history.h \
	memory/operators.c memory/rate_limit.c memory/rate_limit.h memory/wrappers.h $(UNWIND_FILES)
memory_libtrace_memory_la_CFLAGS = $(AM_CFLAGS) $(UNWIND_CFLAGS) -fno-plt
memory_libtrace_memory_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) $(UNWIND_LDFLAGS)
EXTRA_memory_libtrace_memory_la_DEPENDENCIES = libtrace/libtrace.la
