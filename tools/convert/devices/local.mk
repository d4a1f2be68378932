CONVERT_SOURCES += tools/convert/devices/devices.c
