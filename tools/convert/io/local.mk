CONVERT_SOURCES += tools/convert/io/events.c tools/convert/io/handles.c tools/convert/io/io.h \
	tools/convert/io/unify.c
