TPROF_SOURCES += tools/tprof/omp/command.c tools/tprof/omp/follow.c tools/tprof/omp/follow.h \
	tools/tprof/omp/openmp.c tools/tprof/omp/openmp.h
