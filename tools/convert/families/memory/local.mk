CONVERT_SOURCES += tools/convert/families/memory/origin.c tools/convert/families/memory/origin.h \
	tools/convert/families/memory/sizes.c tools/convert/families/memory/sizes.h \
	tools/convert/families/memory/unify.c
