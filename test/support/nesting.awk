# Reads otf2-print's listing. Fails if time falls on a location or its regions do not nest.
function fail(why) { print "line " NR ": " why ": " $0; failed = 1; exit 1 }
$1 ~ /^[A-Z_]+$/ && $2 ~ /^[0-9]+$/ && $3 ~ /^[0-9]+$/ {
    events++
    if ($3 + 0 < time[$2]) fail("time falls")
    time[$2] = $3 + 0
}
/INVALID/ { fail("undefined reference") }
$1 == "ENTER" { stack[$2, ++depth[$2]] = $NF }
$1 == "LEAVE" && (depth[$2] == 0 || stack[$2, depth[$2]--] != $NF) { fail("not the open region") }
END {
    if (failed) exit 1
    if (!events) fail("no events")
    for (location in depth) if (depth[location]) fail("location " location " has open regions")
}
