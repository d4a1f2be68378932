# One non-recursive build: each folder's local.mk adds to the lists that are declared here.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(builddir) \
	$(OTF2_CFLAGS) $(DW_CFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR) -fvisibility=hidden -pthread

# Everything that users do not call by name lives in $(libdir)/tprof.
privatedir = $(pkglibdir)
# For a library that is loaded into traced programs. It is never unloaded, finds its siblings
# wherever the installation is moved, and binds at load time, so that no hook enters the loader.
RECORDER_LDFLAGS = -avoid-version -Wl,-z,nodelete -Wl,-z,now '-Wl,-rpath,$$ORIGIN'
# For an adapter: $(ADAPTER_LIBS) in LDFLAGS, and libtrace/libtrace.la in EXTRA_..._DEPENDENCIES.
# Naming the file, not the .la, spares libtool a second link at installation.
ADAPTER_LIBS = -Wl,libtrace/.libs/libtrace.so -ldl

bin_PROGRAMS =
private_PROGRAMS =
private_DATA =
noinst_PROGRAMS =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
include_HEADERS =
man1_MANS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CONTRIBUTING.md bench scripts .clang-format .clang-tidy
# Targets to run after installing and when uninstalling.
INSTALL_HOOKS =
UNINSTALL_HOOKS =
# Include paths and macros that scripts/lint needs beyond AM_CPPFLAGS.
LINT_CPPFLAGS =

# The manual is installed as it lies here, so that its links hold.
nobase_dist_doc_DATA = CHANGELOG.md LICENSE README.md doc/building.md doc/counters.md \
	doc/design.md doc/diagnosis.md doc/export.md doc/format.md doc/gpu.md doc/installing.md \
	doc/internals.md doc/io.md doc/long-runs.md doc/memory.md doc/mpi.md doc/openmp.md \
	doc/overhead.md doc/performance.md doc/recording.md doc/report.png doc/reports.md doc/sampling.md \
	doc/elapsed.md doc/loops.md doc/python.md doc/sampler-safety.md \
	doc/clusters.md doc/comparing.md doc/efficiency.md doc/hangs.md doc/waits.md \
	doc/testing.md doc/tutorial.md doc/web.md \
	doc/serving.md doc/timeline.md examples/halo/halo.c examples/hybrid/Makefile \
	examples/hybrid/README.md examples/hybrid/plate.f90 examples/ring/ring.c

include common/local.mk
include libtrace/local.mk
include mpi/local.mk
include omp/local.mk
include io/local.mk
include memory/local.mk
include gpu/local.mk
include tools/tracecc/local.mk
include tools/tracerun/local.mk
include tools/watch/local.mk
include tools/convert/local.mk
include tools/tprof/local.mk
include packaging/local.mk
include test/local.mk

install-data-hook: $(INSTALL_HOOKS)
uninstall-hook: $(UNINSTALL_HOOKS)

.PHONY: lint-flags
lint-flags: $(BUILT_SOURCES)
	@printf '%s\n' $(TEST_CPPFLAGS) $(LINT_CPPFLAGS)
