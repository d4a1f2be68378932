# The recorder, and the libraries that it loads on request.
PATCH_SOURCES = libtrace/record/patch.c libtrace/record/patch.h libtrace/record/patch_code.c \
	libtrace/record/patch_code.h libtrace/record/patch_x86.c libtrace/record/patch_x86.h
RECORDER_SOURCES = libtrace/adapter.h $(PATCH_SOURCES) libtrace/record/definitions.c \
	libtrace/record/definitions.h libtrace/record/emit.c libtrace/record/emit.h \
	libtrace/record/events.c libtrace/record/filter.c libtrace/record/filter.h \
	libtrace/record/hooks.c libtrace/record/hooks.h libtrace/record/launcher.c \
	libtrace/record/launcher.h libtrace/record/life.c libtrace/record/life.h \
	libtrace/record/messages.c libtrace/record/messages.h libtrace/record/metrics.c \
	libtrace/record/metrics.h libtrace/record/modules.c libtrace/record/modules.h \
	libtrace/record/name.c libtrace/record/name.h libtrace/record/observers.c \
	libtrace/record/observers.h libtrace/record/park.c libtrace/record/park.h \
	libtrace/record/process.c libtrace/record/process.h libtrace/record/recorder.c \
	libtrace/record/recorder.h libtrace/record/regions.c libtrace/record/regions.h \
	libtrace/record/result.c libtrace/record/result.h libtrace/record/stack.c \
	libtrace/record/stack.h libtrace/record/storage.c libtrace/record/storage.h \
	libtrace/record/stream.c libtrace/record/stream.h libtrace/record/table.c \
	libtrace/record/table.h libtrace/record/thread.c libtrace/record/thread.h \
	libtrace/record/throttle.c libtrace/record/throttle.h libtrace/record/wrappers.c \
	libtrace/record/filter/module.h

include libtrace/record/filter/local.mk
include libtrace/sampler/local.mk
include libtrace/unwind/local.mk
include libtrace/user/local.mk

pkglib_LTLIBRARIES += libtrace/libtrace.la
libtrace_libtrace_la_SOURCES = $(RECORDER_SOURCES) $(FORMAT_SOURCES) common/base/ranks.c
libtrace_libtrace_la_LIBADD = common/settings/libsettings.la -ldl
libtrace_libtrace_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wl,-Bsymbolic-functions
