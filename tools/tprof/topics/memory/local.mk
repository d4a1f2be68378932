TPROF_SOURCES += tools/tprof/topics/memory/command.c tools/tprof/topics/memory/curve.c \
	tools/tprof/topics/memory/curve.h tools/tprof/topics/memory/in_phase.c \
	tools/tprof/topics/memory/in_phase.h tools/tprof/topics/memory/objects.c \
	tools/tprof/topics/memory/objects.h tools/tprof/topics/memory/peaks.c \
	tools/tprof/topics/memory/peaks.h tools/tprof/topics/memory/topic.c
