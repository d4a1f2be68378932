# The stub, which programs load, and one adapter for each ABI of MPI, which the stub loads.
MPI_SONAMES = $(foreach library,$(MPI_LIBRARIES),$(firstword $(subst =, ,$(library))))
MPI_ABI_NAMES = $(foreach abi,$(MPI_ABIS),$(firstword $(subst =, ,$(abi))))
MPI_DECLARATIONS = $(MPI_ABI_NAMES:%=mpi/for-%/declarations)
MPI_SONAMES_CPPFLAGS = -DMPI_SONAMES='$(MPI_SONAMES:%="%",)'

pkglib_LTLIBRARIES += mpi/libtrace-mpi.la
mpi_libtrace_mpi_la_SOURCES = mpi/stub/adapter.h mpi/stub/forward.h mpi/stub/module.c \
	mpi/stub/module.h mpi/stub/identify.c mpi/stub/identify.h mpi/stub/redirect.c \
	mpi/stub/resolve.c mpi/stub/wrap_dladdr.c
nodist_mpi_libtrace_mpi_la_SOURCES = mpi/forward.c
mpi_libtrace_mpi_la_LDFLAGS = $(RECORDER_LDFLAGS) $(ADAPTER_LIBS) \
	-Wl,--version-script=$(srcdir)/mpi/stub/exports.map
EXTRA_mpi_libtrace_mpi_la_DEPENDENCIES = libtrace/libtrace.la mpi/stub/exports.map

mpi/forward.c: mpi/generate/stub.awk mpi/stub/adapter.h mpi/fortran_routines.h \
		$(MPI_DECLARATIONS) Makefile
	@$(MKDIR_P) mpi
	$(AM_V_GEN)$(AWK) -v abis='$(strip $(MPI_ABIS))' -f $(srcdir)/mpi/generate/stub.awk \
		$(srcdir)/mpi/stub/adapter.h $(srcdir)/mpi/fortran_routines.h $(MPI_DECLARATIONS) >$@.tmp
	@mv $@.tmp $@

# The files that each adapter is built from. Automake cannot write rules for a list of libraries
# that configure finds, so the rules are in adapter.mk, which only make reads.
MPI_ADAPTER_FILES = mpi/wrappers.h mpi/wait.c mpi/file.c mpi/file.h mpi/memory.h mpi/abi.c mpi/abi.h \
	mpi/callback.c mpi/callback.h mpi/fortran.c mpi/fortran_routines.h \
	mpi/call.c mpi/call.h mpi/collective.c mpi/collective.h mpi/comm.c mpi/comm.h \
	mpi/functions.c mpi/functions.h mpi/group.c mpi/group.h mpi/identity.c mpi/identity.h \
	mpi/message.c mpi/message.h mpi/meeting.c mpi/meeting.h mpi/standing.c mpi/standing.h \
	mpi/request.c mpi/request.h mpi/site.c mpi/site.h mpi/table.c mpi/table.h \
	mpi/freed.c mpi/freed.h mpi/unrecorded.c mpi/unrecorded.h \
	mpi/volume.c mpi/volume.h mpi/window.c mpi/window.h mpi/world.c mpi/world.h
MPI_TABLES = mpi/wrappers.table mpi/file.table mpi/awaits.table
# Open MPI still has the functions that MPI 3 removed, and old binaries call them.
MPI_CPPFLAGS = -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 '-D__mpi_interface_removed__(old, new)='
MPI_ADAPTERS = $(MPI_ABI_NAMES:%=mpi/libtrace-for-%.so)
mpiadapterdir = $(privatedir)
mpiadapter_DATA = $(MPI_ADAPTERS)
-include $(srcdir)/mpi/adapter.mk

EXTRA_DIST += $(MPI_ADAPTER_FILES) mpi/adapter.mk mpi/generate $(MPI_TABLES) mpi/newer.table \
	mpi/stub/exports.map
CLEANFILES += mpi/forward.c $(MPI_ADAPTERS) mpi/for-*/*

LINT_CPPFLAGS += $(MPI_SONAMES_CPPFLAGS)
if HAVE_MPI
LINT_CPPFLAGS += -isystem $(MPI_INCLUDE) $(MPI_CPPFLAGS) -Impi/for-$(firstword $(MPI_ABI_NAMES))
endif
