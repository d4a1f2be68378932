TPROF_SOURCES += tools/tprof/diagnosis/advice/advice.c tools/tprof/diagnosis/advice/advice.h \
	tools/tprof/diagnosis/advice/crowded_cpus.c \
	tools/tprof/diagnosis/advice/examined.c tools/tprof/diagnosis/advice/examined.h \
	tools/tprof/diagnosis/advice/verdict.c tools/tprof/diagnosis/advice/verdict.h \
	tools/tprof/diagnosis/advice/late_ranks.c tools/tprof/diagnosis/advice/mpi_costs.c \
	tools/tprof/diagnosis/advice/serial_time.c tools/tprof/diagnosis/advice/sources.h
