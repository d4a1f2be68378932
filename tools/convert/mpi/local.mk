CONVERT_SOURCES += tools/convert/mpi/align.c tools/convert/mpi/align.h tools/convert/mpi/convert.c \
	tools/convert/mpi/convert.h tools/convert/mpi/family.c tools/convert/mpi/lines.h \
	tools/convert/mpi/marks.c tools/convert/mpi/marks.h tools/convert/mpi/members.c \
	tools/convert/mpi/members.h tools/convert/mpi/place.c tools/convert/mpi/relax.c \
	tools/convert/mpi/rma.c tools/convert/mpi/rma.h tools/convert/mpi/unify.c \
	tools/convert/mpi/unify.h
