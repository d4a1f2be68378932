# TPROF_CHECK_SAMPLES: what samples need of the system, and PAPI for its events in --counters.
AC_DEFUN([TPROF_CHECK_SAMPLES], [
have_sampler=yes
AS_CASE([$host_cpu], [x86_64 | aarch64], [],
  [have_sampler=no tprof_remedy="needs an x86-64 or AArch64 processor"])
AM_CONDITIONAL([HAVE_SAMPLER], [test "$have_sampler" = yes])
TPROF_PART([samples], [$have_sampler], [by default under tracerun], [$tprof_remedy])

AC_ARG_WITH([papi], [AS_HELP_STRING([--without-papi], [read only the kernel's events in --counters])])
have_papi=no
AS_IF([test "$with_papi" != no], [PKG_CHECK_MODULES([PAPI], [papi], [have_papi=yes], [have_papi=no])])
AM_CONDITIONAL([HAVE_PAPI], [test "$have_papi" = yes])
TPROF_PART([PAPI events], [$have_papi], [PAPI], [install libpapi-dev; perf events work without it])
])
