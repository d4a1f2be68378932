CONVERT_SOURCES += tools/convert/families/devices/devices.c
