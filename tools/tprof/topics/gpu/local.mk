TPROF_SOURCES += tools/tprof/topics/gpu/advice.c tools/tprof/topics/gpu/advice.h \
	tools/tprof/topics/gpu/command.c tools/tprof/topics/gpu/devices.c \
	tools/tprof/topics/gpu/devices.h tools/tprof/topics/gpu/topic.c tools/tprof/topics/gpu/use.c \
	tools/tprof/topics/gpu/use.h
