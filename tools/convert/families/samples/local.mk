CONVERT_SOURCES += tools/convert/families/samples/events.c tools/convert/families/samples/events.h \
	tools/convert/families/samples/unify.c
