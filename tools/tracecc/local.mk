noinst_LTLIBRARIES += tools/tracecc/libwrapper.la
tools_tracecc_libwrapper_la_SOURCES = \
	tools/tracecc/arguments.c tools/tracecc/arguments.h \
	tools/tracecc/child.c tools/tracecc/child.h \
	tools/tracecc/compiler_kind.c tools/tracecc/compiler_kind.h \
	tools/tracecc/hook_flags.c tools/tracecc/hook_flags.h \
	tools/tracecc/link_flags.c tools/tracecc/link_flags.h \
	tools/tracecc/words.c tools/tracecc/words.h \
	tools/tracecc/wrapper.c tools/tracecc/wrapper.h
tools_tracecc_libwrapper_la_LIBADD = common/base/libbase.la common/base/libinstall.la

bin_PROGRAMS += tools/tracecc/tracecc tools/tracecc/tracecxx tools/tracecc/tracefc
tools_tracecc_tracecc_LDADD = tools/tracecc/libwrapper.la
tools_tracecc_tracecxx_LDADD = tools/tracecc/libwrapper.la
tools_tracecc_tracefc_LDADD = tools/tracecc/libwrapper.la

WRAPPER_PAGES = tools/tracecc/tracecc.1 tools/tracecc/tracecxx.1 tools/tracecc/tracefc.1
man1_MANS += $(WRAPPER_PAGES)
EXTRA_DIST += $(WRAPPER_PAGES)

# What is needed to link a program, but not to run it.
linkdir = $(privatedir)/link

link_LIBRARIES = tools/tracecc/libtrace-cxx.a
tools_tracecc_libtrace_cxx_a_SOURCES = tools/tracecc/catch.c tools/tracecc/string_addresses.c
tools_tracecc_libtrace_cxx_a_CFLAGS = $(AM_CFLAGS) -fPIC
tools_tracecc_libtrace_cxx_a_AR = $(AR) cr

# Empty libraries with the adapters' names: see link_flags.c.
STAND_INS = tools/tracecc/libtrace-mpi.so tools/tracecc/libtrace-omp.so tools/tracecc/libtrace-io.so
link_DATA = $(STAND_INS) tools/tracecc/libtrace.so $(FORTRAN_MODULE_FILES)
CLEANFILES += $(STAND_INS) tools/tracecc/libtrace.so
$(STAND_INS):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CC) -shared -nostdlib -Wl,-soname,$(@F) -x c /dev/null -o $@

# The recorder's stand-in has its hooks and its tprof_ functions, and none of its wrappers.
tools/tracecc/libtrace.so: libtrace/libtrace.la
	$(AM_V_GEN)$(MKDIR_P) $(@D) && names=$$($(NM) -D libtrace/.libs/libtrace.so) && \
		echo "$$names" | \
		$(AWK) '$$2 ~ /^[TW]$$/ && $$3 ~ /^(tprof|__cyg_profile)_/ { print "void " $$3 "(void) {}" }' | \
		$(CC) -shared -nostdlib -fPIC -w -Wl,-soname,$(@F) -x c - -o $@

if HAVE_GCC_PLUGIN
pkglib_LTLIBRARIES += tools/tracecc/tprof_gcc.la
tools_tracecc_tprof_gcc_la_SOURCES = tools/tracecc/gcc/gcc.h tools/tracecc/gcc/hooks.cc \
	tools/tracecc/gcc/tail_calls.cc tools/tracecc/gcc/tail_calls.h \
	tools/tracecc/gcc/trivial.cc tools/tracecc/gcc/trivial.h
tools_tracecc_tprof_gcc_la_CPPFLAGS = -I$(srcdir) -isystem $(GCC_PLUGIN_INCLUDE)
tools_tracecc_tprof_gcc_la_CXXFLAGS = -fno-rtti -fno-exceptions -Wall -Wextra $(WERROR)
tools_tracecc_tprof_gcc_la_LDFLAGS = -module -avoid-version
# Linked as C, since it needs no C++ runtime.
tools_tracecc_tprof_gcc_la_LINK = $(LINK) $(tools_tracecc_tprof_gcc_la_LDFLAGS)
LINT_CPPFLAGS += -isystem $(GCC_PLUGIN_INCLUDE)
endif

if HAVE_CLANG_PLUGIN
pkglib_LTLIBRARIES += tools/tracecc/tprof_clang.la
tools_tracecc_tprof_clang_la_SOURCES = tools/tracecc/clang/hooks.cc \
	tools/tracecc/clang/relay.cc tools/tracecc/clang/relay.h \
	tools/tracecc/clang/tail_calls.cc tools/tracecc/clang/tail_calls.h
tools_tracecc_tprof_clang_la_CPPFLAGS = -I$(srcdir) -isystem $(CLANG_PLUGIN_INCLUDE)
tools_tracecc_tprof_clang_la_CXXFLAGS = $(CLANG_PLUGIN_CXXFLAGS) -Wall -Wextra $(WERROR)
tools_tracecc_tprof_clang_la_LDFLAGS = -module -avoid-version
LINT_CPPFLAGS += -isystem $(CLANG_PLUGIN_INCLUDE)
endif
