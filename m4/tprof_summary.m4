# What configure tells someone who has no root, or lacks a library.

m4_define([TPROF_OWN_LIBRARIES_HINT],
[The packages are named as in Debian. For a library in a folder of your own, set
PKG_CONFIG_PATH or CPPFLAGS: see "Without root" in doc/installing.md.])

# TPROF_CHECK_PREFIX: libtool would fail only when it links the first library.
AC_DEFUN([TPROF_CHECK_PREFIX], [
AS_CASE(["$prefix$exec_prefix$libdir"], [*' '*],
  [AC_MSG_ERROR([libtool cannot install into a path with a blank: install elsewhere, then move it])])
])

# TPROF_LACKS(WHAT, REMEDY): notes that something which every build needs is missing.
AC_DEFUN([TPROF_LACKS], [
tprof_lacking="$tprof_lacking
$(printf '  %-24s %s' "$1" "$2")"
])

# TPROF_STOP_IF_LACKING: names all that TPROF_LACKS has noted, so that one run tells the whole.
AC_DEFUN([TPROF_STOP_IF_LACKING], [
AS_IF([test -n "$tprof_lacking"], [
  cat >&2 <<\_TPROF_END

TPROF_OWN_LIBRARIES_HINT
_TPROF_END
  AC_MSG_ERROR([tprof cannot be built without these:$tprof_lacking])])
])

# TPROF_KEEP_LIBRARY_PATH(VARIABLE...): each variable holds flags for libtool. Its -L folders are
# added as run paths, so that the installed programs find their libraries in a job's environment.
AC_DEFUN([TPROF_KEEP_LIBRARY_PATH], [m4_foreach_w([tprof_variable], [$1], [
for tprof_flag in $[]tprof_variable; do
  AS_CASE([$tprof_flag], [-L/*], [AS_VAR_APPEND(tprof_variable, [" -R${tprof_flag@%:@-L}"])])
done
])])

# TPROF_PRINT_SUMMARY: follows the table of parts, and says what it means and what to do next.
AC_DEFUN([TPROF_PRINT_SUMMARY], [
tprof_left_out=$(printf '%s\n' "$tprof_parts" |
  $AWK 'substr($[]0, 28, 3) == "no " { name = substr($[]0, 3, 24); sub(/ +$/, "", name)
                                     printf "%s%s", comma, name; comma = ", " }')
AS_IF([test -n "$tprof_left_out"], [
  echo "Left out: $tprof_left_out. The rest of tprof works without them." | fold -s -w 80
  AS_IF([test -z "$MPICC"],
    [echo "This tprof will record no MPI call. Load an MPI's module first, or use --with-mpi."])
  cat <<\_TPROF_END
TPROF_OWN_LIBRARIES_HINT

_TPROF_END
])
tprof_folder=$prefix
while test ! -d "$tprof_folder"; do tprof_folder=$(dirname "$tprof_folder"); done
AS_IF([test ! -w "$tprof_folder"],
  [echo "You cannot write to $tprof_folder. Without root, configure with --prefix=\$HOME/tprof."])
])
