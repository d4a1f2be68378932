CONVERT_SOURCES += tools/convert/threads/events.c tools/convert/threads/family.c \
	tools/convert/threads/steps.h tools/convert/threads/teams.c tools/convert/threads/teams.h \
	tools/convert/threads/unify.c
