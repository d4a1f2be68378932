if HAVE_OPENCL
pkglib_LTLIBRARIES += gpu/libtrace-gpu.la
BUILT_SOURCES += gpu/opencl/functions.h
endif
gpu_libtrace_gpu_la_SOURCES = gpu/busy.c gpu/busy.h gpu/clock.c gpu/clock.h \
	gpu/command.c gpu/command.h \
	gpu/device.c gpu/device.h gpu/lanes.c gpu/lanes.h gpu/ranges.c gpu/ranges.h \
	gpu/watcher.c gpu/watcher.h common/base/module_path.h \
	gpu/opencl/calls.c gpu/opencl/commands.c gpu/opencl/commands.h gpu/opencl/entry.c \
	gpu/opencl/events.c gpu/opencl/kernels.c gpu/opencl/memory.c gpu/opencl/memory.h \
	gpu/opencl/opencl.h \
	gpu/opencl/queues.c gpu/opencl/queues.h gpu/opencl/transfers.c gpu/opencl/unrecorded.c
gpu_libtrace_gpu_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) \
	-Wl,--version-script=$(srcdir)/gpu/opencl/exports.map
EXTRA_gpu_libtrace_gpu_la_DEPENDENCIES = libtrace/libtrace.la gpu/opencl/exports.map
$(gpu_libtrace_gpu_la_OBJECTS): gpu/opencl/functions.h

# CL/cl.h is read once for each release of OpenCL, to learn which one introduced each function.
gpu/opencl/functions.h: gpu/opencl/functions.awk
	@$(MKDIR_P) gpu/opencl
	$(AM_V_GEN)for release in 10 11 12 20 21 22 30; do \
		printf 'RELEASE %s;\n#include <CL/cl.h>\n' $$release | \
		$(CC) -E -P $(CPPFLAGS) -DCL_TARGET_OPENCL_VERSION=$${release}0 -x c - || exit; \
	done >$@.in
	@$(AWK) -f $(srcdir)/gpu/opencl/functions.awk $@.in >$@.tmp && rm $@.in && mv $@.tmp $@

EXTRA_DIST += gpu/opencl/functions.awk gpu/opencl/exports.map
CLEANFILES += gpu/opencl/functions.h
