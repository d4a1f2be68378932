# tprof html and tprof serve.
TPROF_SOURCES += tools/tprof/web/colours.c tools/tprof/web/colours.h tools/tprof/web/content.c \
	tools/tprof/web/content.h tools/tprof/web/html.c tools/tprof/web/page.c \
	tools/tprof/web/page.h tools/tprof/web/report_json.c tools/tprof/web/report_json.h
TPROF_LIBS += -lresolv

include tools/tprof/web/page.mk
include tools/tprof/web/server.mk
include tools/tprof/web/timeline.mk
