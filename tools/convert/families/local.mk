CONVERT_SOURCES += tools/convert/families/families.c tools/convert/families/family.h

include tools/convert/families/mpi/local.mk
include tools/convert/families/threads/local.mk
include tools/convert/families/io/local.mk
include tools/convert/families/samples/local.mk
include tools/convert/families/memory/local.mk
include tools/convert/families/devices/local.mk
