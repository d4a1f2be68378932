bin_PROGRAMS += tools/tracerun/tracerun
tools_tracerun_tracerun_SOURCES = tools/tracerun/main.c \
	tools/tracerun/collectors.c tools/tracerun/collectors.h \
	tools/tracerun/help.c tools/tracerun/help.h \
	tools/tracerun/options.c tools/tracerun/options.h \
	tools/tracerun/preload.c tools/tracerun/preload.h
tools_tracerun_tracerun_LDADD = common/settings/libsettings.la common/filter/libfilter.la \
	common/base/libperf.la common/base/libinstall.la common/base/libbase.la

man1_MANS += tools/tracerun/tracerun.1
CLEANFILES += tools/tracerun/tracerun.1
tools/tracerun/tracerun.1: tools/tracerun/tracerun$(EXEEXT)
	$(AM_V_GEN)$(EMULATOR) tools/tracerun/tracerun --man >$@
