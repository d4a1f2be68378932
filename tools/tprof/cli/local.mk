TPROF_SOURCES += tools/tprof/cli/call.c tools/tprof/cli/command.c tools/tprof/cli/command.h \
	tools/tprof/cli/completion.c tools/tprof/cli/finish.c tools/tprof/cli/help.c \
	tools/tprof/cli/help.h tools/tprof/cli/manual.c tools/tprof/cli/notes.c \
	tools/tprof/cli/notes.h tools/tprof/cli/options.c tools/tprof/cli/options.h \
	tools/tprof/cli/result.c tools/tprof/cli/result.h
