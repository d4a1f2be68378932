TPROF_SOURCES += tools/tprof/topics/omp/command.c tools/tprof/topics/omp/follow.c \
	tools/tprof/topics/omp/follow.h tools/tprof/topics/omp/openmp.c \
	tools/tprof/topics/omp/openmp.h
