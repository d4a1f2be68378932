private_PROGRAMS += tools/watch/tprof-watch
tools_watch_tprof_watch_SOURCES = tools/watch/main.c tools/watch/binaries.c tools/watch/binaries.h \
	tools/watch/buffers.c tools/watch/buffers.h tools/watch/copy.c tools/watch/copy.h \
	tools/watch/readings.c tools/watch/readings.h tools/watch/starvation.c tools/watch/starvation.h \
	tools/watch/watched.c tools/watch/watched.h common/format/clock.c common/format/identity.c
# Flags of its own keep its objects apart from those that libtool makes of the same sources.
tools_watch_tprof_watch_CPPFLAGS = $(AM_CPPFLAGS)
tools_watch_tprof_watch_LDADD = common/base/libbase.la
