TPROF_SOURCES += tools/tprof/diagnosis/compare/diff.c tools/tprof/diagnosis/compare/diff.h
