TPROF_SOURCES += tools/tprof/topics/profile/sampled/stacks.c tools/tprof/topics/profile/sampled/stacks.h \
	tools/tprof/topics/profile/sampled/nodes.c tools/tprof/topics/profile/sampled/nodes.h \
	tools/tprof/topics/profile/sampled/routines.c tools/tprof/topics/profile/sampled/routines.h \
	tools/tprof/topics/profile/sampled/division.c tools/tprof/topics/profile/sampled/division.h \
	tools/tprof/topics/profile/sampled/functions.c tools/tprof/topics/profile/sampled/functions.h \
	tools/tprof/topics/profile/sampled/placement.c tools/tprof/topics/profile/sampled/placement.h \
	tools/tprof/topics/profile/sampled/homes.c tools/tprof/topics/profile/sampled/homes.h \
	tools/tprof/topics/profile/sampled/merged.c tools/tprof/topics/profile/sampled/merged.h \
	tools/tprof/topics/profile/sampled/time_split.c tools/tprof/topics/profile/sampled/time_split.h \
	tools/tprof/topics/profile/sampled/callers.c tools/tprof/topics/profile/sampled/callers.h \
	tools/tprof/topics/profile/sampled/ends.c \
	tools/tprof/topics/profile/sampled/node_builder.h
