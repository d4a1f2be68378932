TPROF_SOURCES += tools/tprof/output/cells.c tools/tprof/output/cells.h tools/tprof/output/csv.c \
	tools/tprof/output/file.c tools/tprof/output/file.h \
	tools/tprof/output/json.c tools/tprof/output/parts.h tools/tprof/output/pprof.c \
	tools/tprof/output/pprof.h tools/tprof/output/report.c tools/tprof/output/report.h \
	tools/tprof/output/rows.c tools/tprof/output/rows.h tools/tprof/output/terminal.c \
	tools/tprof/output/terminal.h tools/tprof/output/text.c tools/tprof/output/units.c
