#include "tools/tprof/diagnosis/hang/hang.h"

void want_hang(struct trace *trace)
{
    (void)trace;
}

void snapshot_hang(const struct snapshot *snapshot)
{
    (void)snapshot;
}

bool advise_on_hang(struct adviser *adviser)
{
    (void)adviser;
    return false;
}
