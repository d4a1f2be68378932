/* The list of topics. Each is defined in topic.c of its own folder. */
#include "tools/tprof/topics/topic.h"

extern const struct topic profile_topic, mpi_topic, omp_topic, memory_topic, io_topic, gpu_topic,
    hotspots_topic, loops_topic;

const struct topic *const TOPICS[] = {&profile_topic,  &mpi_topic,   &omp_topic,
                                      &memory_topic,   &io_topic,    &gpu_topic,
                                      &hotspots_topic, &loops_topic, NULL};
