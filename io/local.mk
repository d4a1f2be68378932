# What steps out of libraries, for this adapter and for MPI's.
OWN_CODE_FILES = $(WALK_FILES) libtrace/unwind/steps.c libtrace/unwind/steps.h \
	libtrace/unwind/own_code.c libtrace/unwind/own_code.h libtrace/unwind/site_cache.h \
	common/base/libraries.c

pkglib_LTLIBRARIES += io/libtrace-io.la
io_libtrace_io_la_SOURCES = io/wrapper.c io/wrapper.h io/descriptors.c io/descriptors.h \
	io/handles.c io/handles.h io/streams.c io/streams.h io/read_position.c io/read_position.h \
	io/posix_open.c io/posix_data.c io/stdio_open.c io/stdio_data.c io/stdio_format.c \
	io/stream_call.c io/stream_call.h io/site.c io/site.h io/scratch.c io/scratch.h io/paths.c \
	io/paths.h io/metadata_call.c io/metadata_call.h io/metadata.c io/folders.c io/mapping.c \
	io/rings.c io/rings.h io/asynchronous.c io/path_call.c io/path_call.h io/early_calls.c \
	io/early_calls.h $(OWN_CODE_FILES) $(PRIVATE_UNWINDER_FILES)
# A distribution's default flags must not rename the calls that are wrapped.
io_libtrace_io_la_CPPFLAGS = $(AM_CPPFLAGS) -U_FORTIFY_SOURCE
# The wrappers run on the program's stack, which may be small.
io_libtrace_io_la_CFLAGS = $(AM_CFLAGS) $(UNWIND_CFLAGS) -fno-plt -Wframe-larger-than=512
# Before glibc 2.34, the wrappers of aio_read and its like find their functions in librt.
io_libtrace_io_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) $(UNWIND_LDFLAGS) \
	-Wl,--push-state,--no-as-needed,-lrt,--pop-state
EXTRA_io_libtrace_io_la_DEPENDENCIES = libtrace/libtrace.la
