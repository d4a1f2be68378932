# Reads declarations and prints the list of functions for mpi/functions.h.
BEGIN { FS = "|" }
{ print "FUNCTION(" $1 ")" }
