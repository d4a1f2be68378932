RECORDER_SOURCES += libtrace/user/api.c
include_HEADERS += libtrace/user/tprof.h libtrace/user/tprof.f90
LINT_CPPFLAGS += -I$(srcdir)/libtrace/user

if HAVE_FORTRAN_MODULE
FORTRAN_MODULE_FILES = libtrace/user/libtrace-fortran.a libtrace/user/tprof.mod
CLEANFILES += $(FORTRAN_MODULE_FILES) libtrace/user/tprof.o

libtrace/user/libtrace-fortran.a: libtrace/user/tprof.f90
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cd $(@D) && \
		$(MODULE_FC) -O2 -fPIC -c '$(abs_srcdir)/libtrace/user/tprof.f90' && $(AR) crs $(@F) tprof.o
libtrace/user/tprof.mod: libtrace/user/libtrace-fortran.a
	@touch $@
endif
