/* Writing the files of pieces (common/format/piece.h). No descriptor stays open. A function that
 * returns an int returns minus an errno on failure, and has then left `size` as it was. */
#ifndef TPROF_RECORD_PIECE_FILE_H
#define TPROF_RECORD_PIECE_FILE_H
#include "common/base/alloc.h"
#include "common/format/piece.h"

/* Whole pieces, one after the other, in pages (pages.h). */
typedef ARRAY(uint64_t) piece_buffer;

/* Returns false if there is no memory. */
bool piece_buffer_add(piece_buffer *buffer, const struct piece *head, const uint64_t *state,
                      const uint64_t *words);

struct piece_file {
    uint32_t stream;
    const char *suffix;
    uint64_t size; /* where the next piece goes; what lies there is overwritten */
};

int piece_file_append(struct piece_file *file, const piece_buffer *pieces);
int piece_file_read(const struct piece_file *file, uint64_t offset, void *bytes, size_t size);
void piece_file_truncate(struct piece_file *file, uint64_t size);

/* Gets each piece in turn, and last NULL. It appends to `copy` what is to be kept of them. */
typedef int piece_copier(void *context, const piece_buffer *piece, struct piece_file *copy);

/* Replaces the file by that copy, in one step. On failure the file stays as it was. */
int piece_file_rewrite(struct piece_file *file, piece_buffer *scratch, piece_copier *copy_piece,
                       void *context);

#endif
