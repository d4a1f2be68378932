TPROF_SOURCES += tools/tprof/topics/adviser.h tools/tprof/topics/mean_and_max.c \
	tools/tprof/topics/mean_and_max.h tools/tprof/topics/snapshot.c tools/tprof/topics/snapshot.h \
	tools/tprof/topics/topic.h tools/tprof/topics/topics.c
