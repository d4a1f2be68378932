/* A stream's N.totals (common/format/piece.h). Early slices are joined as the run goes on, so the
 * file does not grow with its length. A function that can fail returns 0 or minus an errno. */
#ifndef TPROF_RECORD_SLICE_FILE_H
#define TPROF_RECORD_SLICE_FILE_H
#include "common/sums/sums.h"
#include "libtrace/record/piece_file.h"

/* Set `file`, and leave the rest zero. */
struct slice_file {
    struct piece_file file;
    piece_buffer held; /* the slices that are finished, and not yet in the file */
    uint64_t finished; /* how many slices the stream has had */
    uint64_t step;     /* the longest of theirs, which the result's slices will have too */
    uint32_t joined;   /* how many edges the schedule had when they were last joined */
    uint64_t cuts[2];  /* how many each checkpoint counts on; no slice is joined across those */
    bool is_out_of_memory;
};

void slice_file_add(struct slice_file *slices, struct words slice);

/* Writes those that are held. */
int slice_file_write(struct slice_file *slices);

/* Writes and joins the slices when that is due. What fails is tried again later. */
void slice_file_tidy(struct slice_file *slices, const struct schedule *schedule,
                     piece_buffer *scratch);

#endif
