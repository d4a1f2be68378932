check_PROGRAMS += test/web/unit
TESTS += test/web/unit
test_web_unit_SOURCES = test/web/unit.c tools/tprof/web/track.c tools/tprof/web/access.c \
	common/base/map.c
test_web_unit_CPPFLAGS = $(TEST_CPPFLAGS)
test_web_unit_CFLAGS = $(SANITIZE_CFLAGS)
test_web_unit_LDADD = common/base/libbase.la $(CRITERION_LIBS)

# The tests in a browser are JavaScript. This script starts them with the build's folders.
check_PROGRAMS += test/web/schedule test/web/many_names
test_web_many_names_SOURCES = test/web/many_names.c
test_web_many_names_LDADD = test/tprof/libbuilder.la common/base/libbase.la
test_web_schedule_SOURCES = test/web/schedule.c
test_web_schedule_LDADD = test/tprof/libbuilder.la common/base/libbase.la

WEB_FEATURES =
if HAVE_MICROHTTPD
WEB_FEATURES += serve
endif
if HAVE_CAPSTONE
WEB_FEATURES += loops
endif
if HAVE_OPENCL
WEB_FEATURES += gpu
endif

TESTS += test/web/browser
CLEANFILES += test/web/browser
test/web/browser: Makefile
	$(AM_V_GEN)$(MKDIR_P) test/web && printf '%s\n' '#!/bin/sh' \
		"exec '$(abs_srcdir)/test/web/run' '$(abs_builddir)' '$(STAGE)$(bindir)' $(WEB_FEATURES)" \
		>$@ && chmod +x $@

EXTRA_DIST += test/web/run test/web/programs $(wildcard $(srcdir)/test/web/*.js)

include test/web/server.mk
