# The converter: a library for tprof, and the program that the recorder starts.
CONVERT_SOURCES = tools/convert/archive.c tools/convert/archive.h tools/convert/archive_leave.c \
	tools/convert/archive_glance.c \
	tools/convert/attributes.c tools/convert/attributes.h tools/convert/checked_files.c \
	tools/convert/checked_files.h tools/convert/digest.c tools/convert/digest.h \
	tools/convert/failure.c tools/convert/failure.h tools/convert/otf2_output.c \
	tools/convert/otf2_output.h \
	tools/convert/otf2_second_writer.c tools/convert/otf2_second_writer.h tools/convert/records.c tools/convert/records.h

include tools/convert/process/local.mk
include tools/convert/merge/local.mk
include tools/convert/result/local.mk
include tools/convert/families/local.mk

# Whoever links it also links common/base/libbase.la.
noinst_LTLIBRARIES += tools/convert/libconvert.la
tools_convert_libconvert_la_SOURCES = $(CONVERT_SOURCES) $(FORMAT_SOURCES) $(SUMS_SOURCES)
tools_convert_libconvert_la_LIBADD = common/symbols/libsymbols.la $(OTF2_LIBS) $(ZLIB_LIBS) -lm

private_PROGRAMS += tools/convert/tprof-convert
tools_convert_tprof_convert_SOURCES = tools/convert/main.c
tools_convert_tprof_convert_CPPFLAGS = $(AM_CPPFLAGS) -DPRIVATE_TO_BIN='"$(PRIVATE_TO_BIN)"'
PRIVATE_TO_BIN = $(shell realpath -m --relative-to='$(privatedir)' '$(bindir)')
LINT_CPPFLAGS += -DPRIVATE_TO_BIN='"."'
tools_convert_tprof_convert_LDADD = tools/convert/libconvert.la common/base/libbase.la
