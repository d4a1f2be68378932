TPROF_SOURCES += tools/tprof/topics/io/analysis.c tools/tprof/topics/io/analysis.h \
	tools/tprof/topics/io/command.c tools/tprof/topics/io/result.c tools/tprof/topics/io/result.h
