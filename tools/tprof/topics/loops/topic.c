/* What loops add to the advice and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/loops/advice.h"

const struct topic loops_topic = {
    .advise = advise_on_loops,
    .page_reports = {{.command = "loops", .main_table = "loops"}},
};
