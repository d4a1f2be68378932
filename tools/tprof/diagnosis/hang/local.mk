TPROF_SOURCES += tools/tprof/diagnosis/hang/hang.c tools/tprof/diagnosis/hang/hang.h
