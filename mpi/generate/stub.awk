# Reads the declarations of every MPI and prints the stub's functions: see mpi/stub/forward.h.
function forward(name, result, count,    i, parameters, arguments) {
    if (seen[name]++)
        return
    for (i = 1; i <= count; i++) {
        parameters = parameters (i > 1 ? ", " : "") "word a" i
        arguments = arguments (i > 1 ? ", " : "") "a" i
    }
    if (count == 0)
        parameters = "void"
    printf "FORWARD(%s, MPI_%s, (%s), (%s))\n", result, name, parameters, arguments
    printf "FORWARD(%s, PMPI_%s, (%s), (%s))\n", result, name, parameters, arguments
}

BEGIN {
    FS = "|"
    print "#include \"mpi/stub/forward.h\""
    # Even a build without MPI notices an MPI program, and says that it has no adapter.
    forward("Init", "word", 2)
    forward("Init_thread", "word", 4)
}

# A variadic function passes on six words, which are as many as registers hold.
{ forward($1, $2 == "double" ? "double" : "word", $NF == "..." ? 6 : NF - 2) }
