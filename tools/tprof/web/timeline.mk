# The timeline, and the details that the server adds to it.
TPROF_SOURCES += tools/tprof/web/details.c tools/tprof/web/details.h \
	tools/tprof/web/first_calls.c tools/tprof/web/first_calls.h tools/tprof/web/long_calls.c \
	tools/tprof/web/long_calls.h tools/tprof/web/overlays.c tools/tprof/web/overlays.h \
	tools/tprof/web/path_list.c tools/tprof/web/path_list.h tools/tprof/web/shares.c \
	tools/tprof/web/shares.h tools/tprof/web/strip.c tools/tprof/web/strip.h \
	tools/tprof/web/timeline.c tools/tprof/web/timeline.h tools/tprof/web/track.c \
	tools/tprof/web/track.h tools/tprof/web/window.c tools/tprof/web/window.h
