# What the process runs on.
RECORDER_SOURCES += libtrace/record/setup/cpuinfo.c libtrace/record/setup/cpuinfo.h \
	libtrace/record/setup/libraries.c libtrace/record/setup/libraries.h \
	libtrace/record/setup/setup.c libtrace/record/setup/setup.h
