# TPROF_PART(NAME, FOUND, DETAIL, REMEDY)
# Adds a row to the table that ends configure's output. FOUND is a shell word, "yes" or "no";
# the row shows DETAIL for a part that was found and REMEDY for one that was not.
AC_DEFUN([TPROF_PART], [
AS_IF([test "$2" = yes], [tprof_row="yes  $3"], [tprof_row="no   $4"])
tprof_parts="$tprof_parts
$(printf '  %-24s %s' "$1" "$tprof_row")"
])

AC_DEFUN([TPROF_PRINT_PARTS], [
printf '\ntprof %s will be installed under %s\n%s\n\n' "$PACKAGE_VERSION" "$prefix" "$tprof_parts"
])
