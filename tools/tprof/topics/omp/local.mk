TPROF_SOURCES += tools/tprof/topics/omp/advice.c tools/tprof/topics/omp/advice.h \
	tools/tprof/topics/omp/command.c tools/tprof/topics/omp/openmp.c \
	tools/tprof/topics/omp/openmp.h tools/tprof/topics/omp/thread_waits.c \
	tools/tprof/topics/omp/thread_waits.h tools/tprof/topics/omp/topic.c
