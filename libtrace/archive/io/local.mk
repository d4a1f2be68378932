ARCHIVE_SOURCES += libtrace/archive/io/io.h libtrace/archive/io/events.c \
	libtrace/archive/io/handles.c libtrace/archive/io/unify.c libtrace/spool/io.h
