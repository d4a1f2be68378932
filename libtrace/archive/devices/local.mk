ARCHIVE_SOURCES += libtrace/archive/devices/devices.c libtrace/spool/devices.h
