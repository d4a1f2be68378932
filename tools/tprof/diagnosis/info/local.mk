TPROF_SOURCES += tools/tprof/diagnosis/info/brief.c tools/tprof/diagnosis/info/brief.h \
	tools/tprof/diagnosis/info/cost.c tools/tprof/diagnosis/info/cost.h \
	tools/tprof/diagnosis/info/info.c tools/tprof/diagnosis/info/processes.c \
	tools/tprof/diagnosis/info/processes.h tools/tprof/diagnosis/info/setup.c \
	tools/tprof/diagnosis/info/setup.h tools/tprof/diagnosis/info/setup_differences.c \
	tools/tprof/diagnosis/info/setup_report.c
