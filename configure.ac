AC_PREREQ([2.69])
AC_INIT([tprof], [0.1.0])
AC_CONFIG_SRCDIR([libtrace/adapter.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
# -Wno-syntax: Automake takes shared lists such as CONVERT_SOURCES for misspelt targets.
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability -Wno-syntax])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

TPROF_CHECK_LIBRARIES
TPROF_CHECK_MPI
TPROF_CHECK_COMPILERS
TPROF_CHECK_OPENMP
TPROF_CHECK_SAMPLES
TPROF_CHECK_LOOPS
TPROF_CHECK_GPU
TPROF_CHECK_WEB
TPROF_KEEP_LIBRARY_PATH([OTF2_LIBS DW_LIBS JANSSON_LIBS ZLIB_LIBS PAPI_LIBS MICROHTTPD_LIBS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
TPROF_PRINT_PARTS
TPROF_PRINT_SUMMARY
