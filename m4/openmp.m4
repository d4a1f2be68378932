# TPROF_FIND_OMPT_HEADER: omp-tools.h is often among Clang's own headers. -idirafter reaches it
# there without letting those hide the compiler's.
AC_DEFUN([TPROF_FIND_OMPT_HEADER], [
AC_MSG_CHECKING([for omp-tools.h])
have_ompt=no
tprof_saved_cppflags=$CPPFLAGS
for tprof_folder in '' "$(clang -print-resource-dir 2>/dev/null)/include" \
    /usr/lib/llvm-*/lib/clang/*/include /usr/lib*/clang/*/include; do
  OMPT_CPPFLAGS=${tprof_folder:+-idirafter $tprof_folder}
  CPPFLAGS="$tprof_saved_cppflags $OMPT_CPPFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <omp-tools.h>]], [[return ompt_callback_masked;]])],
    [have_ompt=yes; break], [OMPT_CPPFLAGS=])
done
CPPFLAGS=$tprof_saved_cppflags
AC_MSG_RESULT([$have_ompt])
AC_SUBST([OMPT_CPPFLAGS])
])

# TPROF_FIND_LIBOMP: sets LIBOMP to an absolute path. The file's own link is not resolved, so that
# the path outlives an upgrade.
AC_DEFUN([TPROF_FIND_LIBOMP], [
AC_ARG_VAR([LIBOMP], [LLVM's libomp.so, on which GCC-built OpenMP programs are run])
AC_MSG_CHECKING([for libomp])
AS_IF([test -n "$LIBOMP" && test ! -f "$LIBOMP"], [AC_MSG_ERROR([LIBOMP=$LIBOMP is not a file])])
have_libomp=no
for LIBOMP in "$LIBOMP" "$($CC -print-file-name=libomp.so.5)" "$($CC -print-file-name=libomp.so)" \
    "$(clang -print-file-name=libomp.so 2>/dev/null)"; do
  AS_IF([test -f "$LIBOMP"], [
    LIBOMP=$(cd -P "$(dirname "$LIBOMP")" && pwd)/$(basename "$LIBOMP")
    have_libomp=$have_ompt
    break])
  LIBOMP=
done
AC_MSG_RESULT([${LIBOMP:-no}])
AC_DEFINE_UNQUOTED([LIBOMP_PATH], ["$LIBOMP"], [LLVM's OpenMP runtime, or "".])
])

AC_DEFUN([TPROF_CHECK_OPENMP], [
TPROF_FIND_OMPT_HEADER
TPROF_FIND_LIBOMP
AS_IF([test "$have_ompt" = yes], [AC_DEFINE([HAVE_OMPT], [1], [Whether omp-tools.h was found.])])
AM_CONDITIONAL([HAVE_OMPT], [test "$have_ompt" = yes])
TPROF_PART([OpenMP], [$have_ompt], [through OMPT], [install libomp-dev])
TPROF_PART([OpenMP built with GCC], [$have_libomp], [on $LIBOMP], [install libomp-dev, or set LIBOMP])
])
