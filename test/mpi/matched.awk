# Reads otf2-print's listing, which is in order of time, of a run with one thread in each rank.
# Fails unless each message is received, on its communicator and not before it is sent, and unless
# the collectives of each communicator receive what they send. Prints the number of messages.
function fail(why) { print why ": " $0; failed = 1; exit 1 }

function after(pattern,    text) {
    if (!match($0, pattern))
        fail("there is no " pattern)
    text = substr($0, RSTART + RLENGTH)
    sub(/[ ,>].*/, "", text)
    return text
}

function channel(from, to) { return after("Communicator: [^<]*<") " " from " " to " " after("Tag: ") }

$1 == "ENTER" && $5 ~ /^"MPI_/ { calls++ }
$1 == "MPI_SEND" || $1 == "MPI_ISEND" { messages++; underway[channel($2, $5)]++ }
$1 == "MPI_RECV" || $1 == "MPI_IRECV" {
    if (underway[channel($5, $2)]-- == 0)
        fail("received, but not sent")
}
$1 == "MPI_COLLECTIVE_END" || $1 == "NON_BLOCKING_COLLECTIVE_COMPLETE" {
    underway["collectives on " after("Communicator: [^<]*<")] += after("Sent: ") - after("Received: ")
}

END {
    if (failed)
        exit 1
    if (!calls)
        fail("no MPI call")
    for (key in underway)
        if (underway[key] != 0)
            fail(key " is never received")
    print messages + 0
}
