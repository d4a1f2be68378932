TPROF_SOURCES += tools/tprof/mpi/command.c tools/tprof/mpi/heatmap.c tools/tprof/mpi/heatmap.h \
	tools/tprof/mpi/tally.c tools/tprof/mpi/tally.h tools/tprof/mpi/traffic.c tools/tprof/mpi/traffic.h
