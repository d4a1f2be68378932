TPROF_SOURCES += tools/tprof/topics/io/advice.c tools/tprof/topics/io/advice.h \
	tools/tprof/topics/io/analysis.c tools/tprof/topics/io/analysis.h \
	tools/tprof/topics/io/calls.h tools/tprof/topics/io/sums.c tools/tprof/topics/io/sums.h \
	tools/tprof/topics/io/requests.c tools/tprof/topics/io/requests.h \
	tools/tprof/topics/io/suspects.c tools/tprof/topics/io/suspects.h \
	tools/tprof/topics/io/entries.c tools/tprof/topics/io/entries.h \
	tools/tprof/topics/io/groups.c tools/tprof/topics/io/groups.h \
	tools/tprof/topics/io/command.c tools/tprof/topics/io/ranks.c tools/tprof/topics/io/ranks.h \
	tools/tprof/topics/io/result.c tools/tprof/topics/io/result.h tools/tprof/topics/io/topic.c
