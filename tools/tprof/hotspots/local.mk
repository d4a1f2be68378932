TPROF_SOURCES += tools/tprof/hotspots/command.c \
	tools/tprof/hotspots/tables.c tools/tprof/hotspots/tables.h \
	tools/tprof/hotspots/branches.c tools/tprof/hotspots/branches.h \
	tools/tprof/hotspots/flat.c tools/tprof/hotspots/flat.h \
	tools/tprof/hotspots/label.c tools/tprof/hotspots/label.h \
	tools/tprof/hotspots/snapshot.c tools/tprof/hotspots/snapshot.h \
	tools/tprof/hotspots/source.c tools/tprof/hotspots/source.h \
	tools/tprof/hotspots/stacks.c tools/tprof/hotspots/stacks.h
