# TPROF_MPI_TRY(WRAPPER): if the shell word WRAPPER builds MPI programs against a shared library,
# sets tprof_mpicc to its path and tprof_soname to that library's name; else empties tprof_soname.
AC_DEFUN([TPROF_MPI_TRY], [
tprof_soname=
tprof_mpicc=$(command -v "$1")
AC_MSG_CHECKING([for the MPI library of $1])
AC_LANG_CONFTEST([AC_LANG_PROGRAM([[#include <mpi.h>
#if MPI_VERSION < 3
#error MPI 3 is needed
#endif]], [[return PMPI_Init(0, 0);]])])
AS_IF([test -n "$tprof_mpicc" &&
       "$tprof_mpicc" -Wl,--as-needed conftest.c -o conftest.mpi >&AS_MESSAGE_LOG_FD 2>&1],
  [tprof_soname=$($OBJDUMP -p conftest.mpi | sed -n 's/^ *NEEDED *\(.*mpi.*\)/\1/p' | sed 1q)])
AC_MSG_RESULT([${tprof_soname:-none}])
rm -f conftest.mpi
])

# TPROF_MPI_ABI: sets tprof_abi to the ABI of tprof_mpicc, as mpi/stub/identify.c names it. A library
# with any other ABI has an adapter of its own, which is named after its soname.
AC_DEFUN([TPROF_MPI_ABI], [
AC_LANG_CONFTEST([AC_LANG_SOURCE([[#include <mpi.h>
#if defined OMPI_PREDEFINED_GLOBAL
tprof_abi openmpi
#elif defined MPICH_NUMVERSION
tprof_abi mpich
#elif defined MPI_ABI_VERSION
tprof_abi standard
#endif]])])
tprof_abi=$("$tprof_mpicc" -E conftest.c 2>&AS_MESSAGE_LOG_FD | sed -n 's/^ *tprof_abi //p')
tprof_abi=${tprof_abi:-$tprof_soname}
])

# TPROF_MPI_SIBLING(VARIABLE, NAMES): the first of NAMES that lies beside MPICC and is named like it.
AC_DEFUN([TPROF_MPI_SIBLING], [
for tprof_name in $2; do
  tprof_sibling=$(echo "$MPICC" | sed -n "s|/mpicc\(@<:@^/@:>@*\)\$|/$tprof_name\1|p")
  AS_IF([test -z "$$1" && test -x "$tprof_sibling"], [$1=$tprof_sibling])
done
])

# TPROF_CHECK_MPI: MPI_LIBRARIES gets one word, SONAME=WRAPPER, for each MPI that is found. The
# first is the default MPI, whose wrappers are MPICC, MPICXX and MPIFC. MPI_ABIS gets one word,
# ABI=SONAME, for each adapter to build, with the first library that has this ABI.
AC_DEFUN([TPROF_CHECK_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi=MPICC,...],
  [the C wrapper of each MPI to support, the default one first; "no" for none])])
AC_ARG_VAR([MPICC], [the default MPI's C wrapper])
AC_ARG_VAR([MPICXX], [the default MPI's C++ wrapper])
AC_ARG_VAR([MPIFC], [the default MPI's Fortran wrapper])
AS_CASE([$with_mpi],
  [no], [tprof_given= tprof_usual= MPICXX= MPIFC=],
  [''|yes], [tprof_given=$MPICC tprof_usual='mpicc mpicc.openmpi mpicc.mpich mpicc_abi'],
  [tprof_given="$MPICC $(echo "$with_mpi" | tr , ' ')" tprof_usual=])

MPICC= MPI_LIBRARIES= MPI_ABIS=
for tprof_wrapper in $tprof_given $tprof_usual; do
  TPROF_MPI_TRY([$tprof_wrapper])
  AS_IF([test -z "$tprof_soname"], [
    AS_CASE([" $tprof_given "], [*" $tprof_wrapper "*],
      [AC_MSG_ERROR([$tprof_wrapper does not link a shared MPI 3 library: see config.log])])
    continue])
  AS_CASE(["$MPI_LIBRARIES"], [*" $tprof_soname="*], [continue])
  MPI_LIBRARIES="$MPI_LIBRARIES $tprof_soname=$tprof_mpicc"
  MPICC=${MPICC:-$tprof_mpicc}
  TPROF_MPI_ABI
  AS_CASE(["$MPI_ABIS"], [*" $tprof_abi="*], [], [MPI_ABIS="$MPI_ABIS $tprof_abi=$tprof_soname"])
  TPROF_PART([MPI], [yes], [$tprof_soname, through $tprof_mpicc (ABI: $tprof_abi)])
done

AS_IF([test -n "$MPICC"], [
  TPROF_MPI_SIBLING([MPICXX], [mpicxx mpic++])
  TPROF_MPI_SIBLING([MPIFC], [mpifort mpif90])
  MPI_INCLUDE=$(echo '@%:@include <mpi.h>' | "$MPICC" -E -x c - |
    sed -n 's|^@%:@ 1 "\(.*\)/mpi\.h".*|\1|p' | sed 1q)
], [
  AS_IF([test "$with_mpi" = yes], [AC_MSG_ERROR([no MPI found: name its mpicc in --with-mpi])])
  TPROF_PART([MPI], [no], [], [install libopenmpi-dev or libmpich-dev, or use --with-mpi])
])
AC_SUBST([MPI_LIBRARIES])
AC_SUBST([MPI_ABIS])
AC_SUBST([MPI_INCLUDE])
AM_CONDITIONAL([HAVE_MPI], [test -n "$MPICC"])
])
