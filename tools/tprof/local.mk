# The tprof program. Each folder adds to these lists. Generated files go in TPROF_BUILT.
TPROF_SOURCES =
TPROF_BUILT =
TPROF_CFLAGS = $(MPI_SONAMES_CPPFLAGS)
TPROF_LIBS = tools/convert/libconvert.la common/base/libinstall.la common/base/libbase.la $(OTF2_LIBS) \
	$(JANSSON_LIBS) $(ZLIB_LIBS) -ldl -lm

include tools/tprof/reader/local.mk
include tools/tprof/output/local.mk
include tools/tprof/cli/local.mk
include tools/tprof/topics/local.mk
include tools/tprof/topics/profile/local.mk
include tools/tprof/topics/mpi/local.mk
include tools/tprof/topics/omp/local.mk
include tools/tprof/topics/io/local.mk
include tools/tprof/topics/memory/local.mk
include tools/tprof/topics/gpu/local.mk
include tools/tprof/topics/hotspots/local.mk
include tools/tprof/topics/loops/local.mk
include tools/tprof/diagnosis/waits/local.mk
include tools/tprof/diagnosis/hang/local.mk
include tools/tprof/diagnosis/advice/local.mk
include tools/tprof/diagnosis/info/local.mk
include tools/tprof/diagnosis/compare/local.mk
include tools/tprof/diagnosis/local.mk
include tools/tprof/export/local.mk
include tools/tprof/web/local.mk

bin_PROGRAMS += tools/tprof/tprof
tools_tprof_tprof_SOURCES = tools/tprof/main.c $(TPROF_SOURCES)
nodist_tools_tprof_tprof_SOURCES = $(TPROF_BUILT)
tools_tprof_tprof_CFLAGS = $(AM_CFLAGS) $(TPROF_CFLAGS)
tools_tprof_tprof_LDADD = $(TPROF_LIBS)
LINT_CPPFLAGS += $(TPROF_CFLAGS)

# tprof writes its own man pages and its completion for bash, from its table of commands.
TPROF_MANUAL = tools/tprof/manual
TPROF_COMPLETIONS = $(datadir)/bash-completion/completions
# A cross build sets EMULATOR to a command that runs the programs, such as qemu-aarch64.
$(TPROF_MANUAL)/tprof: tools/tprof/tprof$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(TPROF_MANUAL) && \
		$(EMULATOR) tools/tprof/tprof --write-manual $(TPROF_MANUAL)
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
