TPROF_SOURCES += tools/tprof/topics/gpu/activity.c tools/tprof/topics/gpu/activity.h \
	tools/tprof/topics/gpu/command.c tools/tprof/topics/gpu/snapshot.c \
	tools/tprof/topics/gpu/snapshot.h
