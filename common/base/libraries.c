#include "common/base/libraries.h"

#include "common/base/text.h"

/* Each is a list of names, with a space after each. A name that ends in * is a prefix. Any other
 * must be followed by a dot, a hyphen, an underscore or a digit. */
static const char *const NAMES[] = {
    [LIBRARY_C] = "libc.* libc-2* libpthread libdl librt libresolv libnss ld-linux ld-2* ld64 "
                  "libm.* libm-2* linux-vdso [vdso]* ",
    [LIBRARY_RUNTIME] =
        "libstdc++ libc++* libgcc_s libgfortran libquadmath libifcore* libifport "
        "libintlc libirc libflang* libnvf libnvc libatomic libasan libtsan libubsan libffi ",
    [LIBRARY_OPENMP] = "libgomp libomp libiomp libnvomp libcraymp libtprof-wait ",
    [LIBRARY_INTERPRETER] = "libpython python3 ",
    [LIBRARY_PYTHON] = "",
    [LIBRARY_MPI] = "libmpi libmpich* libmpifort libmpicxx libmpl libopen-pal libopen-rte libmca "
                    "mca_* libpmi libpmix libucp libucs libuct libucm libucc libfabric libpsm "
                    "liboshmem libibverbs libhwloc libevent libxpmem ",
    [LIBRARY_OTHER] =
        "libmvec libimf libsvml libamdlibm libalm libblas libcblas liblapack* "
        "libopenblas* libscipy_openblas* libflexiblas libblis libflame libatlas libmkl libsci "
        "libarmpl libessl* libscalapack libblacs libelpa libarpack libparpack libfftw libgsl* "
        "libxsmm libpetsc libslepc libHYPRE libsuperlu libmumps libsmumps libdmumps libcmumps "
        "libzmumps libmetis libparmetis libscotch libptscotch libumfpack libcholmod libsundials "
        "libtrilinos libp4est libga.* libarmci libcomex libcaf libpioc libpiof libexodus "
        "libeccodes libcfitsio libmfhdf "
        "libhdf5 libnetcdf* libpnetcdf libadios libcgns libsilo* libz.* libzstd libbz2 liblzma "
        "liblz4 libsz libaec libpng libjpeg libcrypto libssl libcurl libxml libboost libtbb* "
        "libjemalloc libtcmalloc libOpenCL libpocl libcuda* libcublas* libcufft libamdhip ",
};

static bool ends_name(char letter)
{
    return letter == '\0' || letter == '.' || letter == '-' || letter == '_' ||
           (letter >= '0' && letter <= '9');
}

static bool is_listed(const char *list, const char *name)
{
    while (*list != '\0') {
        const char *rest = name;

        while (*list != ' ' && *list == *rest)
            list++, rest++;
        if (*list == '*' || (*list == ' ' && ends_name(*rest)))
            return true;
        while (*list++ != ' ')
            continue;
    }
    return false;
}

static const char *name_of(const char *path)
{
    const char *name = path;

    for (; *path != '\0'; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

static bool lies_among_python_packages(const char *path)
{
    for (; *path != '\0'; path++)
        if (starts_with(path, "/site-packages/") || starts_with(path, "/dist-packages/") ||
            starts_with(path, "/lib/python3") || starts_with(path, "/lib64/python3"))
            return true;
    return false;
}

enum library_kind library_kind_of(const char *path)
{
    const char *name = name_of(path);

    for (enum library_kind kind = LIBRARY_C; kind <= LIBRARY_OTHER; kind++)
        if (is_listed(NAMES[kind], name))
            return kind;
    return lies_among_python_packages(path) ? LIBRARY_PYTHON : LIBRARY_NONE;
}

bool library_is_tprof(const char *path)
{
    return is_listed("libtrace libtprof ", name_of(path));
}
