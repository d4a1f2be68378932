# Reads a preprocessed mpi.h and prints one line for each function of the profiling interface:
#     Send|int|const void * @|int @|MPI_Datatype @|int @|int @|MPI_Comm @
# that is its name, its result and its parameters, with @ where a parameter's name belongs.
BEGIN { RS = ";" }

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function unnamed(parameter,    brackets, words, parts) {
    if (parameter == "...")
        return parameter
    if (match(parameter, /\[.*/)) {
        brackets = substr(parameter, RSTART)
        parameter = trim(substr(parameter, 1, RSTART - 1))
    }
    words = parameter
    gsub(/\*|(^| )const( |$)/, " ", words)
    if (split(words, parts, " ") > 1)
        sub(/[A-Za-z_0-9]+$/, "", parameter)
    return trim(parameter) " @" brackets
}

{ gsub(/[ \t\n]+/, " ") }

!/typedef/ && match($0, /[A-Za-z_]+ PMPI_[A-Z][A-Za-z_0-9]* ?\([^()]*\)/) {
    split(substr($0, RSTART, RLENGTH), pieces, /[()]/)
    split(pieces[1], head, " ")
    if (seen[head[2]]++)
        next
    line = substr(head[2], 6) "|" head[1]
    count = trim(pieces[2]) == "void" ? 0 : split(pieces[2], parameters, ",")
    for (i = 1; i <= count; i++)
        line = line "|" unnamed(trim(parameters[i]))
    print line
}
