AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
LT_INIT([disable-static])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [runs=yes], [runs=no])
AC_CHECK_FUNC([tprof_caught])
echo "answers: runs=$runs recorder=$ac_cv_func_tprof_caught"
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
