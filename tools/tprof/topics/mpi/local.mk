TPROF_SOURCES += tools/tprof/topics/mpi/command.c tools/tprof/topics/mpi/heatmap.c \
	tools/tprof/topics/mpi/heatmap.h tools/tprof/topics/mpi/tally.c tools/tprof/topics/mpi/tally.h \
	tools/tprof/topics/mpi/traffic.c tools/tprof/topics/mpi/traffic.h
