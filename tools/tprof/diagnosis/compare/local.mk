TPROF_SOURCES += \
	tools/tprof/diagnosis/compare/changes.c \
	tools/tprof/diagnosis/compare/changes.h \
	tools/tprof/diagnosis/compare/diff.c \
	tools/tprof/diagnosis/compare/diff.h \
	tools/tprof/diagnosis/compare/diff_command.c \
	tools/tprof/diagnosis/compare/function_times.c \
	tools/tprof/diagnosis/compare/function_times.h \
	tools/tprof/diagnosis/compare/lasting_names.c \
	tools/tprof/diagnosis/compare/lasting_names.h \
	tools/tprof/diagnosis/compare/matching.c \
	tools/tprof/diagnosis/compare/matching.h \
	tools/tprof/diagnosis/compare/measured_run.c \
	tools/tprof/diagnosis/compare/measured_run.h \
	tools/tprof/diagnosis/compare/rank_threads.c \
	tools/tprof/diagnosis/compare/rank_threads.h \
	tools/tprof/diagnosis/compare/region_times.c \
	tools/tprof/diagnosis/compare/region_times.h \
	tools/tprof/diagnosis/compare/repeats.c \
	tools/tprof/diagnosis/compare/repeats.h \
	tools/tprof/diagnosis/compare/time_parts.c \
	tools/tprof/diagnosis/compare/time_parts.h
