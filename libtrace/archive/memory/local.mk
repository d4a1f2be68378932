ARCHIVE_SOURCES += libtrace/archive/memory/unify.c libtrace/archive/memory/origin.c \
	libtrace/archive/memory/origin.h libtrace/archive/own_line.c libtrace/archive/own_line.h \
	libtrace/spool/memory.h
