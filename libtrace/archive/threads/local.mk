ARCHIVE_SOURCES += libtrace/spool/threads.h libtrace/archive/threads/events.c \
	libtrace/archive/threads/family.c libtrace/archive/threads/steps.h \
	libtrace/archive/threads/teams.c libtrace/archive/threads/teams.h \
	libtrace/archive/threads/unify.c
