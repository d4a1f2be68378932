# The recorder and the converter each compile these.
FORMAT_SOURCES = common/format/clock.c common/format/clock.h common/format/core.h \
	common/format/devices.h common/format/identity.c common/format/identity.h common/format/io.h \
	common/format/kinds.h common/format/layout.h common/format/memory.h common/format/mpi.h \
	common/format/names.h common/format/pack.c common/format/pack.h common/format/patch_marker.h \
	common/format/process.h common/format/relay.h common/format/samples.h common/format/threads.h \
	common/format/usage.h common/format/watch.h common/format/piece.c common/format/piece.h \
	common/format/schedule.c common/format/schedule.h common/format/totals.h common/format/channels.h \
	common/format/standing.h common/format/glance.h
