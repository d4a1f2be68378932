TPROF_SOURCES += tools/tprof/memory/objects.c tools/tprof/memory/objects.h \
	tools/tprof/memory/curve.c tools/tprof/memory/curve.h tools/tprof/memory/command.c
