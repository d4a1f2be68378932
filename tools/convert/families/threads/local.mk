CONVERT_SOURCES += tools/convert/families/threads/events.c tools/convert/families/threads/events.h \
	tools/convert/families/threads/family.c tools/convert/families/threads/teams.c \
	tools/convert/families/threads/teams.h tools/convert/families/threads/unify.c
