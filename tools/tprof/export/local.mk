TPROF_SOURCES += tools/tprof/export/command.c tools/tprof/export/export.h \
	tools/tprof/export/perfetto.c tools/tprof/export/pprof.c tools/tprof/export/stacks.c \
	tools/tprof/export/tau/files.c \
	tools/tprof/export/tau/messages.c tools/tprof/export/tau/messages.h \
	tools/tprof/export/tau/paths.c tools/tprof/export/tau/paths.h \
	tools/tprof/export/tau/text.c tools/tprof/export/tau/text.h
