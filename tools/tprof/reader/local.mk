TPROF_SOURCES += tools/tprof/reader/analysis.h tools/tprof/reader/anchor.c \
	tools/tprof/reader/definitions.c tools/tprof/reader/event.h tools/tprof/reader/functions.c \
	tools/tprof/reader/gaps.c tools/tprof/reader/gaps.h tools/tprof/reader/location.c \
	tools/tprof/reader/otf2_guards.c tools/tprof/reader/pass.c tools/tprof/reader/paths.c \
	tools/tprof/reader/paths.h tools/tprof/reader/processes.c tools/tprof/reader/progress.c \
	tools/tprof/reader/progress.h tools/tprof/reader/properties.c tools/tprof/reader/reader.h \
	tools/tprof/reader/records.c tools/tprof/reader/references.c tools/tprof/reader/safe_text.c \
	tools/tprof/reader/safe_text.h tools/tprof/reader/stream.c tools/tprof/reader/stream.h \
	tools/tprof/reader/tasks.c tools/tprof/reader/trace.c tools/tprof/reader/trace.h \
	tools/tprof/reader/lookup.c tools/tprof/reader/samples.c tools/tprof/reader/view.c \
	tools/tprof/reader/phases.c tools/tprof/reader/replay.c tools/tprof/reader/replay.h \
	tools/tprof/reader/slices.c tools/tprof/reader/summed.h tools/tprof/reader/totals.c \
	tools/tprof/reader/totals.h
TPROF_SOURCES += tools/tprof/reader/namesakes.c tools/tprof/reader/sampled_phases.c
TPROF_SOURCES += tools/tprof/reader/eztrace.c tools/tprof/reader/eztrace.h \
	tools/tprof/reader/eztrace_survey.c tools/tprof/reader/unseen.c
