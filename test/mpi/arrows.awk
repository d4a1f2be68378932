# Reads a list of the sizes of rank 0's calls of MPI_Send, and then Perfetto's JSON with one event on
# each line. Prints the size that each arrow delivers, and fails unless its call sent that size.
function value(key,    text) {
    text = substr($0, index($0, "\"" key "\":") + length(key) + 3)
    sub(/[,}].*/, "", text)
    return text
}

FNR == NR { sizes[NR] = $1; next }
/"ph":"B"/ && /"name":"MPI_Send"/ { size_at[value("ts")] = sizes[++sends] }
/"ph":"s"/ { starts[value("bytes")] = value("ts") }

END {
    for (bytes in starts) {
        if (size_at[starts[bytes]] != bytes) {
            print "the arrow of " bytes " bytes starts at the send of " size_at[starts[bytes]] >"/dev/stderr"
            exit 1
        }
        print bytes
    }
}
