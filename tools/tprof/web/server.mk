# tprof serve.
TPROF_SOURCES += tools/tprof/web/access.c tools/tprof/web/access.h tools/tprof/web/answer.c \
	tools/tprof/web/answer.h tools/tprof/web/results.c tools/tprof/web/results.h \
	tools/tprof/web/routes.c tools/tprof/web/routes.h tools/tprof/web/serve.c tools/tprof/web/server.h

if HAVE_MICROHTTPD
TPROF_SOURCES += tools/tprof/web/server.c
TPROF_CFLAGS += $(MICROHTTPD_CFLAGS)
TPROF_LIBS += $(MICROHTTPD_LIBS)
else
TPROF_SOURCES += tools/tprof/web/no_server.c
endif
