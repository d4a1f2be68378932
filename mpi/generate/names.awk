# Reads declarations and prints the list of functions for mpi/functions.h.
BEGIN { FS = "|" }

{
    parameters = NF > 2 ? $3 : "void"
    for (i = 4; i <= NF; i++)
        parameters = parameters ", " $i
    gsub(/ @/, "", parameters)
    print "FUNCTION(" $1 ", " $2 ", (" parameters "))"
}
