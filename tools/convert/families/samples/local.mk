CONVERT_SOURCES += tools/convert/families/samples/events.c tools/convert/families/samples/events.h \
	tools/convert/families/samples/entries.c tools/convert/families/samples/entries.h \
	tools/convert/families/samples/frames.c tools/convert/families/samples/frames.h \
	tools/convert/families/samples/sources.c tools/convert/families/samples/sources.h \
	tools/convert/families/samples/unify.c
