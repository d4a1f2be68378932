# tprof serve.
TPROF_SOURCES += tools/tprof/web/access.c tools/tprof/web/access.h tools/tprof/web/answer.c \
	tools/tprof/web/answer.h tools/tprof/web/routes.c tools/tprof/web/routes.h \
	tools/tprof/web/serve.c tools/tprof/web/server.h

# Its results.
TPROF_SOURCES += tools/tprof/web/fingerprint.c tools/tprof/web/fingerprint.h \
	tools/tprof/web/result_facts.c tools/tprof/web/result_facts.h tools/tprof/web/results.c \
	tools/tprof/web/results.h tools/tprof/web/scaling.c tools/tprof/web/scaling.h \
	tools/tprof/diagnosis/compare/scale.h

# Its runs.
TPROF_SOURCES += tools/tprof/web/keeper.c tools/tprof/web/keeper.h tools/tprof/web/run_plan.c \
	tools/tprof/web/run_plan.h tools/tprof/web/run_routes.c tools/tprof/web/run_routes.h \
	tools/tprof/web/runs.c tools/tprof/web/runs.h tools/tprof/web/session.c \
	tools/tprof/web/session.h tools/tprof/web/typed_words.c tools/tprof/web/typed_words.h \
	tools/tracecc/words.c common/settings/settings.c

if HAVE_MICROHTTPD
TPROF_SOURCES += tools/tprof/web/server.c
TPROF_CFLAGS += $(MICROHTTPD_CFLAGS)
TPROF_LIBS += $(MICROHTTPD_LIBS)
else
TPROF_SOURCES += tools/tprof/web/no_server.c
endif
