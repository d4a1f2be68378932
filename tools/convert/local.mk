# The converter: a library for tprof, and the program that the recorder starts.
CONVERT_SOURCES = tools/convert/archive.c tools/convert/archive.h tools/convert/assemble.c \
	tools/convert/assemble.h tools/convert/assembly.c tools/convert/assembly.h \
	tools/convert/clocks.c tools/convert/clocks.h tools/convert/conversion.c \
	tools/convert/conversion.h tools/convert/definitions.c tools/convert/definitions.h \
	tools/convert/digest.c tools/convert/digest.h tools/convert/families.c tools/convert/family.h \
	tools/convert/finish.c tools/convert/finish.h tools/convert/input.c tools/convert/input.h \
	tools/convert/naming.c tools/convert/naming.h tools/convert/output.c tools/convert/output.h \
	tools/convert/properties.c tools/convert/properties.h tools/convert/publish.c \
	tools/convert/publish.h tools/convert/records.c tools/convert/records.h \
	tools/convert/regions.c tools/convert/regions.h tools/convert/roster.c tools/convert/roster.h \
	tools/convert/survey.c tools/convert/survey.h tools/convert/timeline.h

include tools/convert/mpi/local.mk
include tools/convert/threads/local.mk
include tools/convert/io/local.mk
include tools/convert/samples/local.mk
include tools/convert/memory/local.mk
include tools/convert/devices/local.mk

# Whoever links it also links common/base/libbase.la.
noinst_LTLIBRARIES += tools/convert/libconvert.la
tools_convert_libconvert_la_SOURCES = $(CONVERT_SOURCES) $(FORMAT_SOURCES)
tools_convert_libconvert_la_LIBADD = common/symbols/libsymbols.la $(OTF2_LIBS) $(ZLIB_LIBS) -lm

private_PROGRAMS += tools/convert/tprof-convert
tools_convert_tprof_convert_SOURCES = tools/convert/main.c
tools_convert_tprof_convert_LDADD = tools/convert/libconvert.la common/base/libbase.la
