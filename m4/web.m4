# The page needs nothing but zlib and Base64 from libresolv; tprof serve needs libmicrohttpd.
AC_DEFUN([TPROF_CHECK_WEB], [
AC_ARG_WITH([microhttpd],
  [AS_HELP_STRING([--without-microhttpd], [leave out tprof serve])], [], [with_microhttpd=check])
have_microhttpd=no
AS_IF([test "$with_microhttpd" != no],
  [PKG_CHECK_MODULES([MICROHTTPD], [libmicrohttpd >= 0.9.71], [have_microhttpd=yes], [:])])
AS_IF([test "$with_microhttpd" = yes && test "$have_microhttpd" = no],
  [AC_MSG_ERROR([libmicrohttpd 0.9.71 or later is missing: install libmicrohttpd-dev])])
AM_CONDITIONAL([HAVE_MICROHTTPD], [test "$have_microhttpd" = yes])
TPROF_PART([tprof serve], [$have_microhttpd], [libmicrohttpd], [install libmicrohttpd-dev])
])
