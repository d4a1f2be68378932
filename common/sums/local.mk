# The recorder and the converter each compile these.
SUMS_SOURCES = common/sums/calls.c common/sums/devices.c common/sums/devices.h common/sums/io.c \
	common/sums/io.h common/sums/joiner.c common/sums/joiner.h \
	common/sums/memory.c common/sums/mpi.c common/sums/mpi.h common/sums/rows.c \
	common/sums/rows.h common/sums/samples.c common/sums/slices.c common/sums/slots.c \
	common/sums/slots.h common/sums/state.c common/sums/summer.h common/sums/sums.c \
	common/sums/sums.h common/sums/threads.c common/sums/windows.c common/sums/windows.h
