TPROF_SOURCES += tools/tprof/io/analysis.c tools/tprof/io/analysis.h tools/tprof/io/result.c \
	tools/tprof/io/result.h tools/tprof/io/command.c
