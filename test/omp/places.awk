# Reads `otf2-print -A` of programs/teams.c. Every region "place INDEX SIZE" must lie in a team of
# that size which has the thread at that index. Prints how many there are.
function last_number(text) { sub(/>[^<]*$/, "", text); sub(/.*</, "", text); return text }
$1 == "GROUP" && /COMM_GROUP/ {
    size[$2] = split(substr($0, index($0, "Member")), members, ", ")
    for (i in members) member[$2, i - 1] = last_number(members[i])
}
$1 == "COMM" { group[$2] = last_number(substr($0, 1, index($0, "Parent:"))) }
$1 == "THREAD_TEAM_BEGIN" { teams[$2, ++depth[$2]] = group[last_number($0)] }
$1 == "THREAD_TEAM_END" { depth[$2]-- }
$1 == "ENTER" && $5 == "\"place" {
    team = teams[$2, depth[$2]]
    if (size[team] != $7 + 0 || member[team, $6] != $2) { print "misplaced: " $0; exit 1 }
    places++
}
END { print places; if (!places) exit 1 }
