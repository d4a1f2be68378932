# TPROF_CHECK_OTF2: Debian ships a pkg-config file, upstream ships otf2-config.
AC_DEFUN([TPROF_CHECK_OTF2], [
PKG_CHECK_MODULES([OTF2], [otf2 >= 3.0], [tprof_otf2=$($PKG_CONFIG --modversion otf2 2>/dev/null)], [
  AC_PATH_PROG([OTF2_CONFIG], [otf2-config])
  AS_IF([test -z "$OTF2_CONFIG"],
    [TPROF_LACKS([OTF2 3], [install libopen-trace-format2-dev, or put otf2-config on PATH])],
    [OTF2_CFLAGS=$("$OTF2_CONFIG" --cflags)
     OTF2_LIBS="$("$OTF2_CONFIG" --ldflags) $("$OTF2_CONFIG" --libs)"])
  tprof_otf2=$OTF2_CONFIG])
TPROF_PART([OTF2], [yes], [$tprof_otf2])
])

# TPROF_CHECK_LIBRARIES: what every build needs, and the test framework.
AC_DEFUN([TPROF_CHECK_LIBRARIES], [
AS_IF([test -z "$PKG_CONFIG"], [TPROF_LACKS([pkg-config], [install pkg-config])])
TPROF_CHECK_OTF2
# Before glibc 2.34, these are in libraries of their own.
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([shm_open], [rt])
PKG_CHECK_MODULES([DW], [libdw libelf], [], [TPROF_LACKS([elfutils], [install libdw-dev])])
PKG_CHECK_MODULES([JANSSON], [jansson], [], [TPROF_LACKS([Jansson], [install libjansson-dev])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [TPROF_LACKS([zlib], [install zlib1g-dev])])
AC_CHECK_HEADER([uthash.h], [], [TPROF_LACKS([uthash.h], [install uthash-dev])])
AC_CHECK_LIB([stdc++], [__cxa_demangle], [AC_SUBST([DEMANGLE_LIBS], [-lstdc++])],
  [TPROF_LACKS([the C++ runtime], [install g++])])
TPROF_STOP_IF_LACKING

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
TPROF_PART([make check], [$have_criterion], [Criterion], [install libcriterion-dev])
])
