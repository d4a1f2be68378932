# Reads otf2-print's listing and prints a line for each MPI record: its rank, its call and its
# values, as test/mpi/programs/expect.h has them. A completed send is named by its tag.
function value(key,    at, text) {
    at = index($0, " " key ": ")
    text = substr($0, at + length(key) + 3)
    sub(/[ ,].*/, "", text)
    return at ? text : "?"
}

function record(word, keys,    count, names, i, line) {
    line = $2 " " call[$2] " " word
    count = split(keys, names, " ")
    for (i = 1; i <= count; i++)
        line = line " " value(names[i])
    print line
}

$1 == "ENTER" { call[$2] = substr($5, 6, length($5) - 6) }
$1 == "MPI_SEND" { record("send", "Receiver Tag Length") }
$1 == "MPI_RECV" { record("recv", "Sender Tag Length") }
$1 == "MPI_ISEND" { record("isend", "Receiver Tag Length"); tag[$2, $NF] = value("Tag") }
$1 == "MPI_ISEND_COMPLETE" { record("sent " tag[$2, $NF]) }
$1 == "MPI_IRECV" { record("irecv", "Sender Tag Length") }
$1 ~ /^(MPI_IRECV|NON_BLOCKING_COLLECTIVE)_REQUEST$/ { record("posted") }
$1 == "MPI_REQUEST_CANCELLED" { record("cancelled") }
$1 == "MPI_COLLECTIVE_END" || $1 == "NON_BLOCKING_COLLECTIVE_COMPLETE" {
    record("collective", "Operation Root Sent Received")
}
$1 == "PARAMETER_UINT64" { record("unrecorded", "Value") }
$1 == "RMA_WIN_CREATE" { record("created") }
$1 == "RMA_WIN_DESTROY" { record("destroyed") }
$1 == "RMA_COLLECTIVE_END" { record("synchronised", "Operation") }
$1 == "RMA_PUT" { record("put", "Remote Bytes") }
$1 == "RMA_GET" { record("get", "Remote Bytes") }
$1 == "RMA_ATOMIC" { record("atomic", "Remote Type Sent Received") }
$1 == "RMA_OP_COMPLETE_NON_BLOCKING" { record("completed") }
$1 == "RMA_GROUP_SYNC" { record("epoch") }
$1 == "RMA_REQUEST_LOCK" { record("lock", "Remote Type") }
$1 == "RMA_RELEASE_LOCK" { record("unlock", "Remote") }
$1 == "RMA_SYNC" { record("sync", "Remote") }
