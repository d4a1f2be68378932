TPROF_SOURCES += tools/tprof/diagnosis/advice.c tools/tprof/diagnosis/advice.h \
	tools/tprof/diagnosis/advice_mpi.c tools/tprof/diagnosis/adviser.h \
	tools/tprof/diagnosis/binding.c tools/tprof/diagnosis/binding.h tools/tprof/diagnosis/blame.c \
	tools/tprof/diagnosis/calls.c tools/tprof/diagnosis/calls.h tools/tprof/diagnosis/critical.c \
	tools/tprof/diagnosis/diagnosis.c tools/tprof/diagnosis/diagnosis.h \
	tools/tprof/diagnosis/diff.c tools/tprof/diagnosis/diff.h tools/tprof/diagnosis/ideal.c \
	tools/tprof/diagnosis/info.c tools/tprof/diagnosis/match.c tools/tprof/diagnosis/overview.c \
	tools/tprof/diagnosis/overview.h tools/tprof/diagnosis/snapshot.c \
	tools/tprof/diagnosis/waits.c tools/tprof/diagnosis/waits_command.c
