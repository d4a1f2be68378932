ARCHIVE_SOURCES += libtrace/archive/samples/samples.h libtrace/archive/samples/stacks.c \
	libtrace/archive/samples/contexts.c \
	libtrace/archive/samples/scopes.c libtrace/archive/samples/scopes.h \
	libtrace/archive/samples/unnamed.c libtrace/archive/samples/unnamed.h libtrace/spool/samples.h
