# Turns the preprocessed <CL/cl.h> into one line for each function:
#     FUNCTION("1.0", cl_int, clFinish, (cl_command_queue queue), (queue))
# The input holds the header once for each release, oldest first, each after "RELEASE 12;".
BEGIN { RS = ";" }

# The names in a list of parameters. That of a callback is the first word in parentheses.
function arguments(list,    count, parameters, i, names) {
    gsub(/\) ?\([^()]*\)/, "", list)
    gsub(/\[\]/, "", list)
    count = split(list, parameters, ",")
    for (i = 1; i <= count; i++)
        if (match(parameters[i], /[A-Za-z_0-9]+ ?$/) && parameters[i] != "void")
            names = names (i > 1 ? ", " : "") substr(parameters[i], RSTART, RLENGTH)
    return names
}

{
    gsub(/__attribute__ ?\(\([^()]*\)\)/, "")
    gsub(/[ \t\n]+/, " ")
}

$1 == "RELEASE" { release = substr($2, 1, 1) "." substr($2, 2, 1) }

$1 == "extern" && match($0, /cl[A-Z][A-Za-z0-9]* ?\(/) {
    name = substr($0, RSTART, RLENGTH - 1)
    type = substr($0, 1, RSTART - 1)
    list = substr($0, RSTART + RLENGTH)
    sub(/ /, "", name)
    sub(/^ ?extern /, "", type)
    sub(/ ?\) ?$/, "", list)
    if (!seen[name]++)
        printf "FUNCTION(\"%s\", %s, %s, (%s), (%s))\n", release, type, name, list, arguments(list)
}
