# TPROF_CHECK_LOOPS: Capstone for tprof loops. tprof loads it on first use, from CAPSTONE_FOLDER if
# the loader does not find it.
AC_DEFUN([TPROF_CHECK_LOOPS], [
AC_ARG_WITH([capstone], [AS_HELP_STRING([--without-capstone], [do not read machine code for tprof loops])])
have_capstone=no
AS_IF([test "$with_capstone" != no],
  [PKG_CHECK_MODULES([CAPSTONE], [capstone >= 4 capstone < 6], [have_capstone=yes], [have_capstone=no])])
AS_IF([test "$have_capstone" = yes],
  [AC_SUBST([CAPSTONE_FOLDER], [$($PKG_CONFIG --variable=libdir capstone)])])
AM_CONDITIONAL([HAVE_CAPSTONE], [test "$have_capstone" = yes])
TPROF_PART([tprof loops], [$have_capstone], [Capstone], [install libcapstone-dev])
])
