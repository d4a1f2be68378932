# Reads the tables, then one MPI's declarations, and prints a wrapper for each function.
# The wrappers are weak symbols, so one that is written by hand takes its place.

# The table

function add_entry(line,    halves, names, count, i) {
    split(line, halves, ":")
    parameters[++entries] = halves[2]
    count = split(halves[1], names, " ")
    for (i = 1; i <= count; i++)
        entry_of[names[i]] = entries
    first_name = names[1]
}

function add_clause(keyword, text) {
    sub(/^ *[a-z]+ */, "", text)
    clause[entries, keyword] = text
    if (keyword == "collective") {
        add_form("I" tolower(first_name), "posted")
        add_form(first_name "_init", "prepared")
    }
}

function add_form(name, form) {
    entry_of[name] = entries
    form_of[name] = form
}

FILENAME ~ /awaits\.table$/ {
    if (/^[A-Z]/) {
        sub(/:.*/, "")
        waiter_count = split($0, waiters, " ")
    } else if (/^ +[a-z]/) {
        keyword = $1
        sub(/^ *[a-z]+ */, "")
        for (i = 1; i <= waiter_count; i++)
            awaits[waiters[i], keyword] = $0
    }
    next
}

FILENAME ~ /\.table$/ {
    if (/^[A-Z]/)
        add_entry($0)
    else if (/^ +[a-z]/)
        add_clause($1, $0)
    next
}

# The wrappers

function role_of(name, entry) {
    if ((entry, "role") in clause)
        return clause[entry, "role"]
    if (name ~ /^File_(i?read|i?write|sync)/)
        return "FILE_IO"
    return name ~ /^File_/ ? "FILE_IO_METADATA" : "FUNCTION"
}

# The callbacks of the tool interface are left alone, since MPI may run them in a signal handler.
function argument(name, declaration) {
    if (declaration ~ /_(function|function_c|fn) \*/ && declaration !~ /^MPI_T_/)
        return "CALLBACK(&call, " name ")"
    return name
}

# Sets `declared` and `passed` to the wrapper's parameters and to the arguments that it passes on.
# `form` is "posted" for a non-blocking collective, "prepared" for a persistent one, and else "".
# The last parameter of those two forms is the request.
function name_parameters(fields, count, entry, form,    names, i, name, declaration) {
    split(parameters[entry], names, " ")
    declared = passed = ""
    for (i = 1; i <= count - 2; i++) {
        name = (i in names) && names[i] != "_" ? names[i] : "argument" i
        if (form != "" && i == count - 2)
            name = "request"
        name_at[i] = name
        declaration = fields[i + 2]
        if (sub(/@/, name, declaration))
            passed = passed (i > 1 ? ", " : "") argument(name, declaration)
        declared = declared (i > 1 ? ", " : "") declaration
    }
    if (declared == "")
        declared = "void"
}

# Sets `before` and `after` for one form of a collective.
function plan_collective(entry, form,    moves) {
    moves = (entry, "moves") in clause ? clause[entry, "moves"] : "NO_VOLUME"
    before = "struct collective collective = collective_on(comm, " clause[entry, "collective"] ")"
    if (form == "")
        before = before ";\n    collective_begin(&call, &collective)"
    if (form == "")
        after = "collective_end(&call, " moves ")"
    else
        after = "collective_" form "(&call, &collective, " moves ", request)"
    after = "if (collective.comm != NULL)\n            " after
    always = "collective_returned(&call, &collective, result)"
}

# Returns `statements` and then a statement of awaits.table, with names for its parameters.
function with_await(statements, await,    name) {
    while (match(await, /\$[0-9]+/)) {
        name = name_at[substr(await, RSTART + 1, RLENGTH - 1)]
        await = substr(await, 1, RSTART - 1) name substr(await, RSTART + RLENGTH)
    }
    return statements (statements != "" && await != "" ? ";\n    " : "") await
}

function print_wrapper(name, result) {
    printf "\nGENERATED %s (MPI_%s)(%s)\n{\n", result, name, declared
    print "    struct mpi_call call ENDS_IF_UNWOUND;\n"
    printf "    call_begin(&call, FUNCTION_%s);\n", name
    if (before != "")
        printf "    %s;\n", before
    printf "    %s result = real.%s(%s);\n", result, name, passed
    if (after != "")
        printf "    if (result == MPI_SUCCESS) {\n        %s;\n    }\n", after
    if (always != "")
        printf "    %s;\n", always
    print "    call_end(&call);\n    return result;\n}"
}

FNR == 1 { print "#include \"mpi/wrappers.h\"" }

{
    count = split($0, fields, "|")
    name = base = fields[1]
    sub(/_c$/, "", base)
    entry = base in entry_of ? entry_of[base] : 0
    form = base in form_of ? form_of[base] : ""
    before = clause[entry, "before"]
    after = clause[entry, "after"]
    always = clause[entry, "always"]
    name_parameters(fields, count, entry, form)
    if ((entry, "collective") in clause)
        plan_collective(entry, form)
    before = with_await(before, awaits[base, "before"])
    after = with_await(after, awaits[base, "after"])
    print_wrapper(name, fields[2])
    roles = roles "    [FUNCTION_" name "] = TPROF_ROLE_" role_of(base, entry) ",\n"
}

END { print "\nconst uint8_t function_roles[FUNCTIONS] = {\n" roles "};" }
