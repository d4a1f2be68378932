/* The wrapper of dlclose, after which another library may take the closed one's addresses. */
#include "libtrace/adapter.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/wrap.h"

DECLARE_REAL(dlclose)

TPROF_EXPORT int dlclose(void *library)
{
    int result = REAL(dlclose)(library);

    regions_forget_unloaded();
    return result;
}
