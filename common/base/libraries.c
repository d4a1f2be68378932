#include "common/base/libraries.h"

#include <stdbool.h>
#include <string.h>

/* Each is a list of names, with a space after each. A name that ends in * is a prefix. Any other
 * must be followed by a dot, a hyphen, an underscore or a digit. */
static const char *const NAMES[] = {
    [LIBRARY_C] = "libc.* libc-2* libpthread libdl librt libresolv libnss ld-linux ld-2* ld64 "
                  "linux-vdso [vdso]* ",
    [LIBRARY_RUNTIME] =
        "libstdc++ libc++* libgcc_s libgfortran libquadmath libifcore* libifport "
        "libintlc libirc libflang* libnvf libnvc libatomic libasan libtsan libubsan libffi ",
    [LIBRARY_OPENMP] = "libgomp libomp libiomp libnvomp libcraymp ",
    [LIBRARY_INTERPRETER] = "libpython python3 ",
    [LIBRARY_PYTHON] = "",
    [LIBRARY_MPI] = "libmpi libmpich* libmpifort libmpicxx libmpl libopen-pal libopen-rte libmca "
                    "mca_* libpmi libpmix libucp libucs libuct libucm libucc libfabric libpsm "
                    "libibverbs libhwloc libevent libxpmem ",
    [LIBRARY_OTHER] =
        "libm.* libm-2* libmvec libimf libsvml libamdlibm libalm libblas libcblas liblapack* "
        "libopenblas* libscipy_openblas* libflexiblas libblis libflame libatlas libmkl libsci "
        "libarmpl libessl* libscalapack libblacs libelpa libarpack libparpack libfftw libgsl* "
        "libxsmm libpetsc libslepc libHYPRE libsuperlu libdmumps libzmumps libmetis libparmetis "
        "libhdf5 libnetcdf* libpnetcdf libadios libcgns libsilo* libz.* libzstd libbz2 liblzma "
        "liblz4 libsz libaec libpng libjpeg libcrypto libssl libcurl libxml libboost libtbb* "
        "libjemalloc libtcmalloc libOpenCL libpocl libcuda* libcublas* libcufft libamdhip ",
};

static bool is_listed(const char *list, const char *name)
{
    for (size_t length; *list != '\0'; list += length + 1) {
        length = strcspn(list, " ");
        if (list[length - 1] == '*'
                ? strncmp(name, list, length - 1) == 0
                : strncmp(name, list, length) == 0 && strchr(".-_0123456789", name[length]) != NULL)
            return true;
    }
    return false;
}

enum library_kind library_kind_of(const char *path)
{
    const char *name = basename(path);

    for (enum library_kind kind = LIBRARY_C; kind <= LIBRARY_OTHER; kind++)
        if (is_listed(NAMES[kind], name))
            return kind;
    return strstr(path, "-packages/") != NULL || strstr(path, "/lib/python3") != NULL
               ? LIBRARY_PYTHON
               : LIBRARY_NONE;
}
