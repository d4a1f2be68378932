CONVERT_SOURCES += tools/convert/samples/contexts.c tools/convert/samples/samples.h \
	tools/convert/samples/stacks.c
