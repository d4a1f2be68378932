TPROF_SOURCES += tools/tprof/diagnosis/advice.c tools/tprof/diagnosis/advice.h \
	tools/tprof/diagnosis/advice_waits.c tools/tprof/diagnosis/adviser.h \
	tools/tprof/diagnosis/binding.c tools/tprof/diagnosis/binding.h tools/tprof/diagnosis/diff.c \
	tools/tprof/diagnosis/diff.h tools/tprof/diagnosis/info.c tools/tprof/diagnosis/overview.c \
	tools/tprof/diagnosis/overview.h tools/tprof/diagnosis/snapshot.c
