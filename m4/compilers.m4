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

# TPROF_CHECK_CLANG_PLUGIN: likewise for one Clang, whose LLVM headers lie beside its real file.
AC_DEFUN([TPROF_CHECK_CLANG_PLUGIN], [
AC_ARG_ENABLE([clang-plugin],
  [AS_HELP_STRING([--disable-clang-plugin], [do not build the plugin that makes Clang's hooks cheap])])
AC_ARG_VAR([CLANG], [the Clang to build the plugin for @<:@clang@:>@])
AC_MSG_CHECKING([whether the Clang plugin can be built])
have_clang_plugin=no
tprof_clang=$(realpath "$(command -v "${CLANG:-clang}")" 2>/dev/null)
tprof_clang_version=$(LC_ALL=C "$tprof_clang" --version 2>/dev/null | sed 1q)
CLANG_PLUGIN_INCLUDE=${tprof_clang%/*/*}/include
CLANG_PLUGIN_CXXFLAGS='-std=c++17 -fno-rtti -fno-exceptions -fvisibility-inlines-hidden'
# The plugin itself is slow to compile. This one shows that Clang shares its C++ library with $CXX.
AC_LANG_PUSH([C++])
AC_LANG_CONFTEST([AC_LANG_SOURCE([[
#include <llvm/ADT/Twine.h>
#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
static_assert(LLVM_VERSION_MAJOR >= 14 && LLVM_VERSION_MAJOR <= 22, "other interfaces");
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    static std::string name = llvm::Twine(LLVM_VERSION_MAJOR).str();
    return {LLVM_PLUGIN_API_VERSION, name.c_str(), "1", [](llvm::PassBuilder &) {}};
}]])])
AC_LANG_POP([C++])
AS_IF([test "$enable_clang_plugin" != no && test -f "$CLANG_PLUGIN_INCLUDE/llvm/Pass.h" &&
  $CXX $CLANG_PLUGIN_CXXFLAGS -isystem "$CLANG_PLUGIN_INCLUDE" -fPIC -shared conftest.cpp \
    -o conftest.so >&AS_MESSAGE_LOG_FD 2>&1 &&
  "$tprof_clang" -fpass-plugin=./conftest.so -c -x c /dev/null -o conftest.o >&AS_MESSAGE_LOG_FD 2>&1],
  [have_clang_plugin=yes])
rm -f conftest.cpp conftest.so conftest.o
AC_MSG_RESULT([$have_clang_plugin])
AC_SUBST([CLANG_PLUGIN_INCLUDE])
AC_SUBST([CLANG_PLUGIN_CXXFLAGS])
AM_CONDITIONAL([HAVE_CLANG_PLUGIN], [test "$have_clang_plugin" = yes])
AC_DEFINE_UNQUOTED([PLUGIN_CLANG_PATH], ["$tprof_clang"], [The Clang that the plugin is for.])
AC_DEFINE_UNQUOTED([PLUGIN_CLANG_VERSION], ["$tprof_clang_version"], [How that Clang names itself.])
TPROF_PART([Clang plugin], [$have_clang_plugin], [for $tprof_clang_version],
  [for Clang 14 to 22 only: install clang and llvm-dev; without it Clang's hooks cost more])
])

# TPROF_CHECK_COMPILERS: what tracecc, tracecxx and tracefc call, and what they add.
AC_DEFUN([TPROF_CHECK_COMPILERS], [
AC_DEFINE_UNQUOTED([WRAPPED_MPICC], ["$MPICC"], [What tracecc calls; empty without MPI.])
AC_DEFINE_UNQUOTED([WRAPPED_MPICXX], ["$MPICXX"], [What tracecxx calls; empty without MPI.])
AC_DEFINE_UNQUOTED([WRAPPED_MPIFC], ["$MPIFC"], [What tracefc calls; empty without MPI.])
TPROF_CHECK_GCC_PLUGIN
TPROF_CHECK_CLANG_PLUGIN

MODULE_FC=${MPIFC:-gfortran}
AS_IF([$MODULE_FC --version >/dev/null 2>&1], [have_fortran_module=yes], [have_fortran_module=no])
AC_SUBST([MODULE_FC])
AM_CONDITIONAL([HAVE_FORTRAN_MODULE], [test "$have_fortran_module" = yes])
TPROF_PART([Fortran module], [$have_fortran_module], [$MODULE_FC], [install gfortran])
])
