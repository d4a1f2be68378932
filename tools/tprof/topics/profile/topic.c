/* What the profile adds to the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/topics/profile/rank_times.h"

const struct topic profile_topic = {
    .page_reports = {{.command = "summary"},
                     {"tree", .options = {{"min", "0.002"}}},
                     {"tree", .options = {{"bottom-up", ""}, {"depth", "2"}}, .name = "callers"}},
    .page_data = {"rank_times", rank_times_json},
};
