ARCHIVE_SOURCES += libtrace/spool/mpi.h libtrace/archive/mpi/family.c \
	libtrace/archive/mpi/align.c libtrace/archive/mpi/align.h \
	libtrace/archive/mpi/convert.c libtrace/archive/mpi/convert.h \
	libtrace/archive/mpi/marks.c libtrace/archive/mpi/marks.h \
	libtrace/archive/mpi/members.c libtrace/archive/mpi/members.h \
	libtrace/archive/mpi/lines.h libtrace/archive/mpi/place.c libtrace/archive/mpi/relax.c \
	libtrace/archive/mpi/rma.c libtrace/archive/mpi/rma.h \
	libtrace/archive/mpi/unify.c libtrace/archive/mpi/unify.h
