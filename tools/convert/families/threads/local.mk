CONVERT_SOURCES += tools/convert/families/threads/events.c tools/convert/families/threads/events.h \
	tools/convert/families/threads/locks.c tools/convert/families/threads/locks.h \
	tools/convert/families/threads/openmp.c tools/convert/families/threads/openmp.h \
	tools/convert/families/threads/teams.c tools/convert/families/threads/teams.h \
	tools/convert/families/threads/unify.c
