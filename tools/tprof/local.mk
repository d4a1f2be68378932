# The tprof program. The folders of further commands add to these lists; files that the build
# generates go in TPROF_BUILT.
TPROF_SOURCES = \
	tools/tprof/analysis/calltree.c tools/tprof/analysis/calltree.h tools/tprof/analysis/gaps.c \
	tools/tprof/analysis/gaps.h tools/tprof/analysis/profile.c tools/tprof/analysis/profile.h \
	tools/tprof/cli/command.c tools/tprof/cli/command.h tools/tprof/cli/find.c \
	tools/tprof/cli/help.c tools/tprof/cli/notes.c tools/tprof/cli/options.c \
	tools/tprof/cli/options.h tools/tprof/commands/cells.c tools/tprof/commands/cells.h \
	tools/tprof/commands/diff.c tools/tprof/commands/diff.h tools/tprof/commands/export.c \
	tools/tprof/commands/finish.c tools/tprof/commands/info.c tools/tprof/commands/snapshot.c \
	tools/tprof/commands/summary.c tools/tprof/commands/tables.c tools/tprof/commands/tree.c \
	tools/tprof/commands/waits.c tools/tprof/diagnosis/advice.c tools/tprof/diagnosis/advice.h \
	tools/tprof/diagnosis/advice_mpi.c tools/tprof/diagnosis/adviser.h \
	tools/tprof/diagnosis/binding.c tools/tprof/diagnosis/binding.h \
	tools/tprof/diagnosis/blame.c tools/tprof/diagnosis/calls.c tools/tprof/diagnosis/calls.h \
	tools/tprof/diagnosis/critical.c tools/tprof/diagnosis/diagnosis.c \
	tools/tprof/diagnosis/diagnosis.h tools/tprof/diagnosis/ideal.c \
	tools/tprof/diagnosis/match.c tools/tprof/diagnosis/overview.c \
	tools/tprof/diagnosis/overview.h tools/tprof/diagnosis/waits.c tools/tprof/export/export.h \
	tools/tprof/export/perfetto.c tools/tprof/export/pprof.c tools/tprof/export/stacks.c \
	tools/tprof/export/tau.c tools/tprof/map.c tools/tprof/map.h tools/tprof/report/csv.c \
	tools/tprof/report/parts.h tools/tprof/report/plain.c tools/tprof/report/pprof.c \
	tools/tprof/report/pprof.h tools/tprof/report/report.c tools/tprof/report/report.h \
	tools/tprof/report/units.c tools/tprof/sort.h tools/tprof/text.c tools/tprof/text.h \
	tools/tprof/trace/analysis.h tools/tprof/trace/definitions.c tools/tprof/trace/event.h \
	tools/tprof/trace/layout.c tools/tprof/trace/library.c tools/tprof/trace/location.c \
	tools/tprof/trace/pass.c tools/tprof/trace/paths.c tools/tprof/trace/paths.h \
	tools/tprof/trace/progress.c tools/tprof/trace/progress.h tools/tprof/trace/reader.h \
	tools/tprof/trace/records.c tools/tprof/trace/references.c tools/tprof/trace/stream.c \
	tools/tprof/trace/stream.h tools/tprof/trace/tasks.c tools/tprof/trace/trace.c \
	tools/tprof/trace/trace.h tools/tprof/trace/view.c tools/tprof/share/share.c \
	tools/tprof/share/share.h tools/tprof/share/transport.h
TPROF_BUILT =
TPROF_CFLAGS = $(MPI_SONAMES_CPPFLAGS)
TPROF_LIBS = libtrace/libarchive.la base/libinstall.la base/libbase.la $(OTF2_LIBS) \
	$(JANSSON_LIBS) $(ZLIB_LIBS) -ldl -lm

include tools/tprof/mpi/local.mk
include tools/tprof/omp/local.mk
include tools/tprof/io/local.mk
include tools/tprof/web/local.mk
include tools/tprof/hotspots/local.mk
include tools/tprof/memory/local.mk
include tools/tprof/gpu/local.mk

bin_PROGRAMS += tools/tprof/tprof
tools_tprof_tprof_SOURCES = tools/tprof/cli/main.c $(TPROF_SOURCES)
nodist_tools_tprof_tprof_SOURCES = $(TPROF_BUILT)
tools_tprof_tprof_CFLAGS = $(AM_CFLAGS) $(TPROF_CFLAGS)
tools_tprof_tprof_LDADD = $(TPROF_LIBS)
LINT_CPPFLAGS += $(TPROF_CFLAGS)

# tprof writes its own man pages and its completion for bash, from its table of commands.
TPROF_MANUAL = tools/tprof/manual
TPROF_COMPLETIONS = $(datadir)/bash-completion/completions
$(TPROF_MANUAL)/tprof: tools/tprof/tprof$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(TPROF_MANUAL) && tools/tprof/tprof --write-manual $(TPROF_MANUAL)
all-local: $(TPROF_MANUAL)/tprof
CLEANFILES += $(TPROF_MANUAL)/tprof*

INSTALL_HOOKS += install-tprof-manual
UNINSTALL_HOOKS += uninstall-tprof-manual
.PHONY: install-tprof-manual uninstall-tprof-manual
install-tprof-manual: $(TPROF_MANUAL)/tprof
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1' '$(DESTDIR)$(TPROF_COMPLETIONS)'
	$(INSTALL_DATA) $(TPROF_MANUAL)/*.1 '$(DESTDIR)$(mandir)/man1'
	$(INSTALL_DATA) $(TPROF_MANUAL)/tprof '$(DESTDIR)$(TPROF_COMPLETIONS)'
uninstall-tprof-manual:
	rm -f '$(DESTDIR)$(mandir)'/man1/tprof.1 '$(DESTDIR)$(mandir)'/man1/tprof-*.1 \
		'$(DESTDIR)$(TPROF_COMPLETIONS)/tprof'

# Sharing the reading over MPI.
SHARE_TRANSPORTS = $(MPI_SONAMES:%=tools/tprof/share-over-%)
private_DATA += $(SHARE_TRANSPORTS)
-include $(srcdir)/tools/tprof/share/share.mk
EXTRA_DIST += tools/tprof/share/share.mk tools/tprof/share/transport.c
CLEANFILES += $(SHARE_TRANSPORTS)
