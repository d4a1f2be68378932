TPROF_SOURCES += tools/tprof/gpu/activity.c tools/tprof/gpu/activity.h tools/tprof/gpu/command.c \
	tools/tprof/gpu/snapshot.c tools/tprof/gpu/snapshot.h
