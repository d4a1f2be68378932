# Reads mpi/stub/adapter.h, mpi/fortran_routines.h and the declarations of every ABI, and prints the
# stub's forwarders and its list of libraries: see mpi/stub/forward.h. The variable `abis` has a word
# ABI=SONAME for each ABI.

# Adds a forwarder to the library that is being read. `extra` is passed after its arguments.
function forward(symbol, wrapper, result, words, extra,    i, parameters, arguments) {
    for (i = 1; i <= words; i++) {
        parameters = parameters (i > 1 ? ", " : "") "word a" i
        arguments = arguments (i > 1 ? ", " : "") "a" i
    }
    code[count] = sprintf("FORWARD(library%d, %d, %s, (%s), (%s), %s)", libraries, count, result,
                          words > 0 ? parameters : "void", arguments, extra)
    entry[count] = sprintf("    {.symbol = \"%s\", .wrapper = \"%s\", .code = library%d_%d},",
                           symbol, wrapper, libraries, count)
    count++
}

function forward_other() {
    code[count] = sprintf("FORWARD_OTHER(library%d, %d)", libraries, count)
    entry[count] = sprintf("    {.wrapper = \"tprof_mpi_other\", .code = library%d_%d},",
                           libraries, count)
    count++
}

function end_library(kind, mark, abi,    i, name) {
    name = "library" libraries++
    printf "\nstatic struct forwarder %s_forwarders[%d];\n", name, count
    printf "static struct library %s = {.kind = %s, .abi = \"%s\", .mark = \"%s\",\n",
           name, kind, abi, mark
    printf "    .forwarders = %s_forwarders, .count = %d};\n", name, count
    for (i = 0; i < count; i++)
        print code[i]
    printf "static struct forwarder %s_forwarders[%d] = {\n", name, count
    for (i = 0; i < count; i++)
        print entry[i]
    print "};"
    list = list "&" name ", "
    count = 0
}

function end_mpi(    abi, i) {
    if (count == 0)
        return
    abi = declarations
    gsub(/^.*for-|\/declarations$/, "", abi)
    for (i = 0; i < spares; i++)
        forward_other()
    end_library("LIBRARY_MPI", soname_of[abi], abi)
}

function add_binding(suffix,    i) {
    for (i = 0; i < routines; i++)
        forward("pmpi_" tolower(routine[i]) suffix, "tprof_fortran_" routine[i], "word", 5,
                "AND_ORIGINAL")
    end_library("LIBRARY_BINDING", "mpi_comm_get_attr" suffix)
}

BEGIN {
    FS = "|"
    libraries = count = routines = 0
    for (i = split(abis, pairs, "[ =]"); i > 1; i -= 2)
        soname_of[pairs[i - 1]] = pairs[i]
    print "#include \"mpi/stub/forward.h\""
}

FILENAME ~ /\.h$/ {
    if (match($0, /^ROUTINE\([A-Za-z_]+/))
        routine[routines++] = substr($0, RSTART + 8, RLENGTH - 8)
    if (sub(/^#define MAX_OTHER_FUNCTIONS /, ""))
        spares = $0 + 0
    next
}

FNR == 1 {
    end_mpi()
    declarations = FILENAME
}

# A variadic function passes on six words, which are as many as registers hold.
{ forward("PMPI_" $1, "MPI_" $1, $2 == "double" ? "double" : "word", $NF == "..." ? 6 : NF - 2) }

END {
    end_mpi()
    add_binding("_")
    add_binding("_f08_")
    # Even a build without MPI notices an MPI program, and says that it has no adapter.
    forward("MPI_Init", "", "word", 2)
    forward("MPI_Init_thread", "", "word", 4)
    forward("MPI_Session_init", "", "word", 3)
    end_library("LIBRARY_UNKNOWN", "MPI_Comm_rank")
    print "\nstruct library *const libraries[] = {" list "NULL};"
}
