# The recorder and the converter each compile these.
SUMS_SOURCES = common/sums/calls.c common/sums/devices.c common/sums/io.c common/sums/mpi.c \
	common/sums/rows.c common/sums/rows.h common/sums/samples.c common/sums/slices.c \
	common/sums/slots.c common/sums/slots.h common/sums/state.c common/sums/summer.h \
	common/sums/sums.c common/sums/sums.h common/sums/threads.c common/sums/windows.c \
	common/sums/windows.h common/sums/devices.h common/sums/io.h common/sums/mpi.h
