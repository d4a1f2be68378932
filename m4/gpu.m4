# TPROF_CHECK_GPU: the adapter needs OpenCL's headers, but no library.
AC_DEFUN([TPROF_CHECK_GPU], [
AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [do not build the gpu collector])])
have_opencl=no
AS_IF([test "$with_opencl" != no],
  [AC_CHECK_HEADER([CL/cl_layer.h], [have_opencl=yes], [], [#define CL_TARGET_OPENCL_VERSION 300])])
AM_CONDITIONAL([HAVE_OPENCL], [test "$have_opencl" = yes])
TPROF_PART([OpenCL], [$have_opencl], [--collect gpu], [install opencl-c-headers])
])
