# tprof html and tprof serve.
TPROF_SOURCES += tools/tprof/web/access.c tools/tprof/web/access.h \
	tools/tprof/web/answer.c tools/tprof/web/answer.h tools/tprof/web/details.c \
	tools/tprof/web/details.h tools/tprof/web/colours.c \
	tools/tprof/web/colours.h tools/tprof/web/content.c tools/tprof/web/content.h \
	tools/tprof/web/html.c tools/tprof/web/overlays.c tools/tprof/web/overlays.h \
	tools/tprof/web/page.c tools/tprof/web/page.h tools/tprof/web/report_json.c \
	tools/tprof/web/report_json.h tools/tprof/web/results.c tools/tprof/web/results.h \
	tools/tprof/web/routes.c tools/tprof/web/routes.h tools/tprof/web/serve.c \
	tools/tprof/web/server.h tools/tprof/web/shares.c tools/tprof/web/shares.h \
	tools/tprof/web/strip.c tools/tprof/web/strip.h \
	tools/tprof/web/timeline.c tools/tprof/web/timeline.h \
	tools/tprof/web/track.c tools/tprof/web/track.h
TPROF_LIBS += -lresolv

if HAVE_MICROHTTPD
TPROF_SOURCES += tools/tprof/web/server.c
TPROF_CFLAGS += $(MICROHTTPD_CFLAGS)
TPROF_LIBS += $(MICROHTTPD_LIBS)
else
TPROF_SOURCES += tools/tprof/web/no_server.c
endif

include tools/tprof/web/page.mk
