/* Of the processes that write one archive together, only the first makes its folders and its
 * anchor. These callbacks tell libotf2 that ours is the second, so that it writes event files
 * alone. */
#ifndef TPROF_CONVERT_OTF2_SECOND_WRITER_H
#define TPROF_CONVERT_OTF2_SECOND_WRITER_H
#include <otf2/otf2.h>

extern const OTF2_CollectiveCallbacks otf2_second_writer;

#endif
