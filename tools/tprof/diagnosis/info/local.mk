TPROF_SOURCES += tools/tprof/diagnosis/info/info.c
