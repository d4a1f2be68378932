# The recorder, and the libraries that it loads on request.
PATCH_SOURCES = libtrace/record/code_layout.c libtrace/record/code_layout.h \
	libtrace/record/patch.c libtrace/record/patch.h libtrace/record/patch_x86.c \
	libtrace/record/patch_x86.h
RECORDER_SOURCES = libtrace/adapter.h $(PATCH_SOURCES) libtrace/record/address_map.c \
	libtrace/record/address_map.h libtrace/record/allocator.c libtrace/record/allocator.h \
	libtrace/record/converter.c libtrace/record/converter.h libtrace/record/definitions.c \
	libtrace/record/definitions.h libtrace/record/detail.c libtrace/record/detail.h \
	libtrace/record/long_stream.c libtrace/record/long_stream.h libtrace/record/piece_file.c \
	libtrace/record/piece_file.h \
	libtrace/record/slice_file.c libtrace/record/slice_file.h libtrace/record/emit.c libtrace/record/emit.h \
	libtrace/record/environment.c libtrace/record/environment.h libtrace/record/events.c \
	libtrace/record/file_ids.c libtrace/record/file_ids.h libtrace/record/id_table.c \
	libtrace/record/id_table.h \
	libtrace/record/filter.c libtrace/record/filter.h libtrace/record/flush.c \
	libtrace/record/flush.h libtrace/record/fold.c libtrace/record/hook_cost.c \
	libtrace/record/hook_cost.h libtrace/record/hook_fast_path.h libtrace/record/hooks.c \
	libtrace/record/ancestors.c libtrace/record/ancestors.h \
	libtrace/record/launcher.c libtrace/record/launcher.h libtrace/record/location.c \
	libtrace/record/location.h libtrace/record/lock.c libtrace/record/lock.h \
	libtrace/record/mapped_file.c libtrace/record/mapped_file.h libtrace/record/messages.c \
	libtrace/record/messages.h libtrace/record/metrics.c libtrace/record/metrics.h \
	libtrace/record/module_search.c libtrace/record/module_search.h libtrace/record/modules.c \
	libtrace/record/modules.h libtrace/record/named_regions.c libtrace/record/named_regions.h \
	libtrace/record/observers.c libtrace/record/observers.h libtrace/record/own_stack.c \
	libtrace/record/own_stack.h libtrace/record/pause.c libtrace/record/phases.c \
	libtrace/record/private_path.c libtrace/record/process.c libtrace/record/process.h \
	libtrace/record/process_files.c libtrace/record/process_files.h libtrace/record/properties.c \
	libtrace/record/rank.c libtrace/record/rank.h libtrace/record/recorder.c \
	libtrace/record/recorder.h libtrace/record/regions.c libtrace/record/regions.h \
	libtrace/record/renewed.c libtrace/record/renewed.h libtrace/record/reread.c \
	libtrace/record/reread.h \
	libtrace/record/result.c libtrace/record/result.h libtrace/record/result_claim.c \
	libtrace/record/result_claim.h libtrace/record/result_name.c libtrace/record/result_name.h \
	libtrace/record/result_paths.c libtrace/record/result_paths.h libtrace/record/run_notes.c \
	libtrace/record/run_notes.h libtrace/record/sanitizer.c libtrace/record/sanitizer.h \
	libtrace/record/shadow_stack.c libtrace/record/shadow_stack.h libtrace/record/shutdown.c \
	libtrace/record/shutdown.h libtrace/record/side_task.c libtrace/record/side_task.h \
	libtrace/record/signal_mask.c libtrace/record/signal_mask.h libtrace/record/space.c \
	libtrace/record/space.h libtrace/record/startup.c \
	libtrace/record/stays.c libtrace/record/stop.c \
	libtrace/record/stop.h libtrace/record/storage.c libtrace/record/storage.h \
	libtrace/record/stream.c libtrace/record/stream.h libtrace/record/suspend_threads.c \
	libtrace/record/suspend_threads.h libtrace/record/thread.c libtrace/record/thread.h \
	libtrace/record/throttle.c libtrace/record/throttle.h libtrace/record/ticks.c \
	libtrace/record/watcher.c libtrace/record/watcher.h libtrace/record/worker.c \
	libtrace/record/worker.h libtrace/record/wrap.h libtrace/record/wrap_dlclose.c \
	libtrace/record/wrap_dlopen.c libtrace/record/wrap_exec.c libtrace/record/wrap_exit.c \
	libtrace/record/wrap_longjmp.c libtrace/record/wrap_thread_name.c \
	libtrace/record/signal_loan.c libtrace/record/signal_loan.h libtrace/record/signal_stack.c \
	libtrace/record/signal_stack.h libtrace/record/wrap_signal.c libtrace/record/false_mask.c \
	libtrace/record/false_mask.h libtrace/record/handler_masks.c libtrace/record/handler_masks.h \
	common/base/libc_version.h common/base/next_function.h common/base/single_threaded.h \
	$(FIND_OBJECT_SOURCES)

include libtrace/record/filter/local.mk
include libtrace/record/setup/local.mk
include libtrace/sampler/local.mk
include libtrace/unwind/local.mk
include libtrace/user/local.mk

pkglib_LTLIBRARIES += libtrace/libtrace.la
libtrace_libtrace_la_SOURCES = $(RECORDER_SOURCES) $(FORMAT_SOURCES) $(SUMS_SOURCES) \
	common/base/pages.c common/base/program.c common/base/ranks.c
libtrace_libtrace_la_LIBADD = common/settings/libsettings.la -ldl
libtrace_libtrace_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wl,-Bsymbolic-functions \
	-Wl,--version-script=$(srcdir)/libtrace/record/versions.map
EXTRA_libtrace_libtrace_la_DEPENDENCIES = libtrace/record/versions.map
EXTRA_DIST += libtrace/record/versions.map
