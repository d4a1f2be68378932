CONVERT_SOURCES += tools/convert/families/io/events.c tools/convert/families/io/events.h \
	tools/convert/families/io/handles.c tools/convert/families/io/handles.h \
	tools/convert/families/io/paths.c tools/convert/families/io/paths.h \
	tools/convert/families/io/unify.c
