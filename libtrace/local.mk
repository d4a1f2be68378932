# The included fragments add their own sources to these two lists.
ARCHIVE_SOURCES = \
	libtrace/archive/archive.c libtrace/archive/archive.h libtrace/archive/assemble.c \
	libtrace/archive/assemble.h libtrace/archive/assembly.c libtrace/archive/assembly.h \
	libtrace/archive/clocks.c libtrace/archive/clocks.h libtrace/archive/conversion.c \
	libtrace/archive/conversion.h libtrace/archive/definitions.c \
	libtrace/archive/definitions.h libtrace/archive/digest.c libtrace/archive/digest.h \
	libtrace/archive/families.c libtrace/archive/family.h libtrace/archive/finish.c \
	libtrace/archive/finish.h libtrace/archive/input.c libtrace/archive/input.h \
	libtrace/archive/naming.c libtrace/archive/naming.h libtrace/archive/output.c \
	libtrace/archive/output.h libtrace/archive/properties.c libtrace/archive/properties.h \
	libtrace/archive/publish.c libtrace/archive/publish.h libtrace/archive/records.c \
	libtrace/archive/records.h libtrace/archive/regions.c libtrace/archive/regions.h \
	libtrace/archive/roster.c libtrace/archive/roster.h libtrace/archive/survey.c \
	libtrace/archive/survey.h libtrace/archive/timeline.h
RECORDER_SOURCES = libtrace/adapter.h libtrace/filter/module.h \
	libtrace/record/definitions.c libtrace/record/definitions.h libtrace/record/emit.c \
	libtrace/record/emit.h libtrace/record/events.c libtrace/record/filter.c \
	libtrace/record/filter.h libtrace/record/hooks.c libtrace/record/hooks.h \
	libtrace/record/launcher.c libtrace/record/launcher.h libtrace/record/life.c \
	libtrace/record/life.h libtrace/record/messages.c libtrace/record/messages.h \
	libtrace/record/metrics.c libtrace/record/metrics.h libtrace/record/modules.c \
	libtrace/record/modules.h libtrace/record/name.c libtrace/record/name.h \
	libtrace/record/observers.c libtrace/record/observers.h libtrace/record/park.c \
	libtrace/record/park.h libtrace/record/patch.h \
	libtrace/record/process.c libtrace/record/process.h libtrace/record/recorder.c \
	libtrace/record/recorder.h libtrace/record/regions.c libtrace/record/regions.h \
	libtrace/record/relay.h \
	libtrace/record/result.c libtrace/record/result.h libtrace/record/stack.c \
	libtrace/record/stack.h libtrace/record/storage.c libtrace/record/storage.h \
	libtrace/record/stream.c libtrace/record/stream.h libtrace/record/table.c \
	libtrace/record/table.h libtrace/record/thread.c libtrace/record/thread.h \
	libtrace/record/throttle.c libtrace/record/throttle.h libtrace/record/wrappers.c

include libtrace/filter/local.mk
include libtrace/archive/mpi/local.mk
include libtrace/archive/threads/local.mk
include libtrace/archive/io/local.mk
include libtrace/sampler/local.mk
include libtrace/archive/samples/local.mk
include libtrace/archive/memory/local.mk
include libtrace/archive/devices/local.mk

SPOOL_FILES = \
	libtrace/spool/clock.c libtrace/spool/clock.h libtrace/spool/core.h \
	libtrace/spool/identity.c libtrace/spool/identity.h libtrace/spool/kinds.h \
	libtrace/spool/layout.h libtrace/spool/process.h libtrace/spool/pack.c libtrace/spool/pack.h

noinst_LTLIBRARIES += libtrace/libsettings.la libtrace/libsymbols.la libtrace/libarchive.la
# Whoever links it also links base/ranks.c.
libtrace_libsettings_la_SOURCES = libtrace/settings/settings.c libtrace/settings/settings.h

# Whoever links these two also links base/libbase.la.
libtrace_libsymbols_la_SOURCES = libtrace/archive/symbols.c libtrace/archive/symbols.h
libtrace_libsymbols_la_LIBADD = $(DW_LIBS) $(DEMANGLE_LIBS)

libtrace_libarchive_la_SOURCES = $(ARCHIVE_SOURCES) $(SPOOL_FILES)
libtrace_libarchive_la_LIBADD = libtrace/libsymbols.la $(OTF2_LIBS) $(ZLIB_LIBS) -lm

pkglib_LTLIBRARIES += libtrace/libtrace.la
libtrace_libtrace_la_SOURCES = $(RECORDER_SOURCES) $(SPOOL_FILES) base/ranks.c
libtrace_libtrace_la_LIBADD = libtrace/libsettings.la -ldl
libtrace_libtrace_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wl,-Bsymbolic-functions

private_PROGRAMS += libtrace/tprof-convert
libtrace_tprof_convert_SOURCES = libtrace/archive/main.c
libtrace_tprof_convert_LDADD = libtrace/libarchive.la base/libbase.la
