SAMPLER_SOURCES += libtrace/sampler/python/code.c \
	libtrace/sampler/python/code.h libtrace/sampler/python/exports.c \
	libtrace/sampler/python/exports.h libtrace/sampler/python/frames.c \
	libtrace/sampler/python/frames.h libtrace/sampler/python/functions.c \
	libtrace/sampler/python/functions.h libtrace/sampler/python/interpreter.c \
	libtrace/sampler/python/interpreter.h libtrace/sampler/python/layouts.c \
	libtrace/sampler/python/layouts.h libtrace/sampler/python/line_table.c \
	libtrace/sampler/python/line_table.h libtrace/sampler/python/text.c \
	libtrace/sampler/python/text.h
