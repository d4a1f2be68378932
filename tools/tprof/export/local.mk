TPROF_SOURCES += tools/tprof/export/command.c tools/tprof/export/export.h \
	tools/tprof/export/perfetto.c tools/tprof/export/pprof.c tools/tprof/export/stacks.c \
	tools/tprof/export/tau.c
