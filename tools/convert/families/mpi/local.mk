CONVERT_SOURCES += tools/convert/families/mpi/clock_align.c \
	tools/convert/families/mpi/clock_align.h tools/convert/families/mpi/clock_fit.h \
	tools/convert/families/mpi/clock_fit_greedy.c tools/convert/families/mpi/clock_fit_squares.c \
	tools/convert/families/mpi/events.c tools/convert/families/mpi/events.h \
	tools/convert/families/mpi/grid.c tools/convert/families/mpi/grid.h \
	tools/convert/families/mpi/groups.c tools/convert/families/mpi/groups.h \
	tools/convert/families/mpi/mark_sampler.c tools/convert/families/mpi/mark_sampler.h \
	tools/convert/families/mpi/rma.c tools/convert/families/mpi/rma.h \
	tools/convert/families/mpi/unify.c tools/convert/families/mpi/unrecorded.c \
	tools/convert/families/mpi/unrecorded.h tools/convert/families/mpi/late.c \
	tools/convert/families/mpi/late.h \
	tools/convert/families/mpi/final_merge.c tools/convert/families/mpi/final_merge.h \
	tools/convert/families/mpi/final_records.h \
	tools/convert/families/mpi/final_state.c tools/convert/families/mpi/final_state.h \
	tools/convert/families/mpi/final_threads.c tools/convert/families/mpi/final_threads.h
