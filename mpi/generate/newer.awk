# Reads one MPI's declarations and then mpi/newer.table. Prints those declarations, followed by the
# ones of MPI 4 that they lack.
BEGIN {
    FS = "|"
    COLLECTIVE = "bcast|(neighbor_)?(allgatherv?|alltoall[vw]?)|(gather|scatter)v?|" \
                 "(all)?reduce|reduce_scatter(_block)?|(ex)?scan"
    HAS_LARGE_FORM = "^(i?([brs]?send|m?recv|sendrecv(_replace)?|" COLLECTIVE ")|" \
                     "([brs]?send|recv|" COLLECTIVE ")_init|r?(put|get|(get_)?accumulate)|" \
                     "win_(create|allocate(_shared)?)|" \
                     "file_i?(read|write)(_at)?(_all|_shared|_ordered)?(_begin)?)$"
}

function add(name, signature) {
    if (name in signature_of)
        return
    signature_of[name] = signature
    names[++count] = name
    print name signature
}

# A persistent collective is the non-blocking one, with an info before the request.
function add_persistent(name, signature) {
    sub(/\|[^|]*$/, "|MPI_Info @&", signature)
    add(toupper(substr(name, 2, 1)) substr(name, 3) "_init", signature)
}

# What grows is the count before each datatype, each array, and a window's unit. MPI_Count stands for
# MPI_Aint too, which is as large.
function add_large(name, signature) {
    gsub(/\|int @\|MPI_Datatype/, "|MPI_Count @|MPI_Datatype", signature)
    gsub(/\|const int (@\[\]|\* @)/, "|const MPI_Count @[]", signature)
    if (name ~ /^Win_/)
        sub(/\|int @/, "|MPI_Count @", signature)
    add(name "_c", signature)
}

/^[A-Z]/ { add($1, substr($0, length($1) + 1)) }

END {
    for (i = 1; i <= count; i++) {
        if (tolower(names[i]) ~ "^i(barrier|" COLLECTIVE ")$")
            add_persistent(names[i], signature_of[names[i]])
        if (tolower(names[i]) ~ HAS_LARGE_FORM)
            add_large(names[i], signature_of[names[i]])
    }
}
