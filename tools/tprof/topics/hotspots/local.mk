TPROF_SOURCES += tools/tprof/topics/hotspots/command.c tools/tprof/topics/hotspots/flat.c \
	tools/tprof/topics/hotspots/flat.h tools/tprof/topics/hotspots/hardware.c \
	tools/tprof/topics/hotspots/hardware.h tools/tprof/topics/hotspots/source.c \
	tools/tprof/topics/hotspots/source.h \
	tools/tprof/topics/profile/sampled/source_check.c \
	tools/tprof/topics/profile/sampled/source_check.h \
	tools/tprof/topics/hotspots/tables.c \
	tools/tprof/topics/hotspots/tables.h tools/tprof/topics/hotspots/topic.c \
	tools/tprof/topics/hotspots/tree.c tools/tprof/topics/hotspots/tree.h
TPROF_SOURCES += tools/tprof/topics/hotspots/blas.c tools/tprof/topics/hotspots/blas.h \
	tools/tprof/topics/hotspots/elapsed.c tools/tprof/topics/hotspots/elapsed.h
