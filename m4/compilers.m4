# TPROF_CHECK_GCC_PLUGIN: the plugin loads only into the GCC whose headers it was built with, which
# should be the one behind mpicc.
AC_DEFUN([TPROF_CHECK_GCC_PLUGIN], [
AC_ARG_ENABLE([gcc-plugin],
  [AS_HELP_STRING([--disable-gcc-plugin], [do not build the plugin that spares trivial functions])])
AC_MSG_CHECKING([whether the GCC plugin can be built])
have_gcc_plugin=no
for tprof_gcc in "${MPICC:-cc}" gcc; do
  tprof_gcc_version=$(LC_ALL=C $tprof_gcc -v 2>&1 | sed -n 's/^gcc version \([[^ ]]*\).*/\1/p')
  test -n "$tprof_gcc_version" && break
done
tprof_gcc_target=$($tprof_gcc -dumpmachine 2>/dev/null)
GCC_PLUGIN_INCLUDE=$($tprof_gcc -print-file-name=plugin 2>/dev/null)/include
# GCC's internals change from release to release, so try the plugin itself.
AS_IF([test "$enable_gcc_plugin" != no && $CXX $CPPFLAGS -fsyntax-only -I"$srcdir" \
  -isystem "$GCC_PLUGIN_INCLUDE" "$srcdir"/tools/tracecc/gcc/*.cc >&AS_MESSAGE_LOG_FD 2>&1],
  [have_gcc_plugin=yes])
AC_MSG_RESULT([$have_gcc_plugin])
AC_SUBST([GCC_PLUGIN_INCLUDE])
AM_CONDITIONAL([HAVE_GCC_PLUGIN], [test "$have_gcc_plugin" = yes])
AC_DEFINE_UNQUOTED([PLUGIN_GCC_VERSION], ["$tprof_gcc_version"], [The GCC that the plugin is for.])
AC_DEFINE_UNQUOTED([PLUGIN_GCC_TARGET], ["$tprof_gcc_target"], [That GCC's target.])
TPROF_PART([GCC plugin], [$have_gcc_plugin], [for GCC $tprof_gcc_version],
  [install gcc-${tprof_gcc_version%%.*}-plugin-dev; without it trivial functions keep their hooks])
])

# TPROF_CHECK_COMPILERS: what tracecc, tracecxx and tracefc call, and what they add.
AC_DEFUN([TPROF_CHECK_COMPILERS], [
AC_DEFINE_UNQUOTED([WRAPPED_MPICC], ["$MPICC"], [What tracecc calls; empty without MPI.])
AC_DEFINE_UNQUOTED([WRAPPED_MPICXX], ["$MPICXX"], [What tracecxx calls; empty without MPI.])
AC_DEFINE_UNQUOTED([WRAPPED_MPIFC], ["$MPIFC"], [What tracefc calls; empty without MPI.])
TPROF_CHECK_GCC_PLUGIN

MODULE_FC=${MPIFC:-gfortran}
AS_IF([$MODULE_FC --version >/dev/null 2>&1], [have_fortran_module=yes], [have_fortran_module=no])
AC_SUBST([MODULE_FC])
AM_CONDITIONAL([HAVE_FORTRAN_MODULE], [test "$have_fortran_module" = yes])
TPROF_PART([Fortran module], [$have_fortran_module], [$MODULE_FC], [install gfortran])
])
