lib_LTLIBRARIES = libsum.la
libsum_la_SOURCES = sum.c
bin_PROGRAMS = app
app_LDADD = libsum.la
