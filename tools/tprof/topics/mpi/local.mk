TPROF_SOURCES += tools/tprof/topics/mpi/call_sums.c tools/tprof/topics/mpi/call_totals.c \
	tools/tprof/topics/mpi/call_totals.h tools/tprof/topics/mpi/comm_tables.c \
	tools/tprof/topics/mpi/comm_totals.c tools/tprof/topics/mpi/comm_totals.h \
	tools/tprof/topics/mpi/command.c tools/tprof/topics/mpi/heatmap.c \
	tools/tprof/topics/mpi/heatmap.h tools/tprof/topics/mpi/tables.h \
	tools/tprof/topics/mpi/topic.c tools/tprof/topics/mpi/traffic.c \
	tools/tprof/topics/mpi/traffic.h
