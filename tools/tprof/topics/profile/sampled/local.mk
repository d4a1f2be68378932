TPROF_SOURCES += tools/tprof/topics/profile/sampled/stacks.c \
	tools/tprof/topics/profile/sampled/stacks.h \
	tools/tprof/topics/profile/sampled/nodes.c \
	tools/tprof/topics/profile/sampled/nodes.h \
	tools/tprof/topics/profile/sampled/routines.c \
	tools/tprof/topics/profile/sampled/routines.h
