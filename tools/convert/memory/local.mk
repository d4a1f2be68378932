CONVERT_SOURCES += tools/convert/memory/origin.c tools/convert/memory/origin.h \
	tools/convert/memory/unify.c
