/* Reading the numbers of DWARF's call frame information from memory that may not be there. */
#ifndef TPROF_SAMPLER_FRAMES_READER_H
#define TPROF_SAMPLER_FRAMES_READER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct memory {
    bool (*is_readable)(struct memory *memory, uintptr_t address, size_t size);
};

/* A read past `end`, or of unreadable memory, gives 0 and sets `has_failed` for good. */
struct reader {
    struct memory *memory;
    uintptr_t at, end;
    bool has_failed;
};

static inline bool reader_has_more(const struct reader *reader)
{
    return !reader->has_failed && reader->at < reader->end;
}

/* `size` is from 1 to 8. Both processors are little-endian. */
static inline uint64_t read_unsigned(struct reader *reader, size_t size)
{
    uint64_t value = 0;

    reader->has_failed |= !reader_has_more(reader) || reader->at == 0 ||
                          reader->end - reader->at < size ||
                          !reader->memory->is_readable(reader->memory, reader->at, size);
    for (size_t i = 0; i < size && !reader->has_failed; i++)
        value |= (uint64_t)(*(const uint8_t *)reader->at++) << 8 * i;
    return value;
}

/* A negative number is returned in two's complement, so that sums wrap around. */
static inline uint64_t read_signed(struct reader *reader, size_t size)
{
    uint64_t sign = UINT64_C(1) << (8 * size - 1);

    return (read_unsigned(reader, size) ^ sign) - sign;
}

/* Reads a number of variable length, with seven bits in each byte. */
static inline uint64_t read_leb(struct reader *reader, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;

    do {
        byte = read_unsigned(reader, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
    } while ((byte & 0x80) && shift < 64);
    return is_signed && shift < 64 && (byte & 0x40) ? value | UINT64_MAX << shift : value;
}

/* Returns a reader of the next `size` bytes, and passes over them. */
static inline struct reader read_block(struct reader *reader, uint64_t size)
{
    uintptr_t start = reader->at;

    reader->has_failed |= size > reader->end - start;
    reader->at += reader->has_failed ? 0 : size;
    return (struct reader){reader->memory, start, reader->at, reader->has_failed};
}

static inline struct reader reader_at(struct memory *memory, uintptr_t address)
{
    return (struct reader){memory, address, UINTPTR_MAX, false};
}

#endif
