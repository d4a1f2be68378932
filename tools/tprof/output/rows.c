#include "tools/tprof/output/rows.h"

#include <assert.h>
#include <string.h>

/* A packed value is one of these bytes, and what its comment says. Numbers take seven bits to a
 * byte. A value is packed against the one above it, in the row before, so that a call path costs
 * only the names that are new. */
enum tag {
    TAG_NULL,
    TAG_TRUE,
    TAG_FALSE,
    TAG_SAME,    /* as the value above */
    TAG_INTEGER, /* the number */
    TAG_REAL,    /* the double's bytes */
    TAG_TEXT,    /* its number among the texts */
    TAG_ARRAY,   /* how many items it begins with of the array above, how many follow, and those */
    TAG_OBJECT,  /* how many members it has, and the key and value of each */
};

struct row_store {
    struct intern *texts;
    ARRAY(unsigned char) bytes;
    json_t *last;  /* the cells of the last row, which is not packed */
    json_t *above; /* the cells of the row before it */
};

struct row_store *row_store_new(struct intern *texts)
{
    struct row_store *store = xcalloc(1, sizeof *store);

    store->texts = texts;
    return store;
}

void row_store_free(struct row_store *store)
{
    json_decref(store->last);
    json_decref(store->above);
    free(store->bytes.items);
    free(store);
}

static void put_number(struct row_store *store, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *ARRAY_ADD(store->bytes) = (unsigned char)(number | 0x80);
    *ARRAY_ADD(store->bytes) = (unsigned char)number;
}

static void put_real(struct row_store *store, double real)
{
    memcpy(ARRAY_RESERVE(store->bytes, store->bytes.count + sizeof real) + store->bytes.count,
           &real, sizeof real);
    store->bytes.count += sizeof real;
}

static void put_value(struct row_store *store, json_t *value, const json_t *above);

static void put_array(struct row_store *store, const json_t *array, const json_t *above)
{
    size_t same = 0;

    while (json_equal(json_array_get(array, same), json_array_get(above, same)))
        same++;
    put_number(store, TAG_ARRAY);
    put_number(store, same);
    put_number(store, json_array_size(array) - same);
    for (size_t i = same; i < json_array_size(array); i++)
        put_value(store, json_array_get(array, i), json_array_get(above, i));
}

static void put_object(struct row_store *store, json_t *object)
{
    const char *key;
    json_t *member;

    put_number(store, TAG_OBJECT);
    put_number(store, json_object_size(object));
    json_object_foreach (object, key, member) {
        put_number(store, intern_text(store->texts, key));
        put_value(store, member, NULL);
    }
}

static void put_value(struct row_store *store, json_t *value, const json_t *above)
{
    if (json_is_array(value)) {
        put_array(store, value, above);
    } else if (json_is_object(value)) {
        put_object(store, value);
    } else if (json_equal(value, above)) {
        put_number(store, TAG_SAME);
    } else if (json_is_string(value)) {
        put_number(store, TAG_TEXT);
        put_number(store, intern_text(store->texts, json_string_value(value)));
    } else if (json_is_integer(value)) {
        put_number(store, TAG_INTEGER);
        put_number(store, (uint64_t)json_integer_value(value));
    } else if (json_is_real(value)) {
        put_number(store, TAG_REAL);
        put_real(store, json_real_value(value));
    } else {
        put_number(store, json_is_true(value)    ? TAG_TRUE
                          : json_is_false(value) ? TAG_FALSE
                                                 : TAG_NULL);
    }
}

static json_t *object_of(const struct table *table, const json_t *cells)
{
    json_t *object = json_object();

    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].key != NULL)
            json_object_set_nocheck(object, table->columns.items[i].key, json_array_get(cells, i));
    return object;
}

static bool is_cell(const json_t *cells, const struct table *table, const char *key,
                    const json_t *value)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (json_array_get(cells, i) == value && table->columns.items[i].key != NULL &&
            strcmp(table->columns.items[i].key, key) == 0)
            return true;
    return false;
}

/* What the command has added to the last row's object, for the caller to release. */
static json_t *more_of_last(const struct table *table)
{
    json_t *more = json_null(), *value;
    const char *key;

    json_object_foreach (json_array_get(table->rows, table_row_count(table) - 1), key, value) {
        if (is_cell(table->store->last, table, key, value))
            continue;
        if (json_is_null(more))
            more = json_object();
        json_object_set(more, key, value);
    }
    return more;
}

static void pack_last(struct table *table)
{
    struct row_store *store = table->store;
    json_t *more = more_of_last(table);

    put_value(store, store->last, store->above);
    put_value(store, more, NULL);
    json_decref(more);
    json_decref(store->above);
    store->above = store->last;
    json_array_set_new(table->rows, table_row_count(table) - 1, json_null());
}

json_t *table_add(struct table *table, json_t *const *cells, size_t count)
{
    json_t *list = json_array();

    assert(count == table->columns.count);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cells[i] != NULL ? cells[i] : json_null());
    if (table_row_count(table) > 0)
        pack_last(table);
    table->store->last = list;

    json_t *row = object_of(table, list);

    json_array_append_new(table->rows, row);
    return row;
}

static uint64_t take_number(struct row_reader *reader)
{
    uint64_t number = 0;

    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = reader->table->store->bytes.items[reader->offset++];

        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static double take_real(struct row_reader *reader)
{
    double real;

    memcpy(&real, reader->table->store->bytes.items + reader->offset, sizeof real);
    reader->offset += sizeof real;
    return real;
}

static const char *take_text(struct row_reader *reader)
{
    return intern_key(reader->table->store->texts, (uint32_t)take_number(reader));
}

static json_t *take_value(struct row_reader *reader, json_t *above);

static json_t *take_array(struct row_reader *reader, const json_t *above)
{
    size_t same = take_number(reader), size = same + take_number(reader);
    json_t *array = json_array();

    for (size_t i = 0; i < size; i++)
        json_array_append_new(array, i < same ? json_incref(json_array_get(above, i))
                                              : take_value(reader, json_array_get(above, i)));
    return array;
}

static json_t *take_object(struct row_reader *reader)
{
    json_t *object = json_object();

    for (size_t left = take_number(reader); left > 0; left--) {
        const char *key = take_text(reader);

        json_object_set_new_nocheck(object, key, take_value(reader, NULL));
    }
    return object;
}

static json_t *take_value(struct row_reader *reader, json_t *above)
{
    switch (take_number(reader)) {
    case TAG_TRUE:
        return json_true();
    case TAG_FALSE:
        return json_false();
    case TAG_SAME:
        return json_incref(above);
    case TAG_INTEGER:
        return json_integer((json_int_t)take_number(reader));
    case TAG_REAL:
        return json_real(take_real(reader));
    case TAG_TEXT:
        return json_string_nocheck(take_text(reader));
    case TAG_ARRAY:
        return take_array(reader, above);
    case TAG_OBJECT:
        return take_object(reader);
    default:
        return json_null();
    }
}

bool row_next(struct row_reader *reader)
{
    const struct table *table = reader->table;

    if (reader->count == table_row_count(table))
        return false;

    bool is_last = ++reader->count == table_row_count(table);
    json_t *cells = is_last ? json_incref(table->store->last) : take_value(reader, reader->cells);

    row_reader_free(reader);
    reader->cells = cells;
    reader->more = is_last ? more_of_last(table) : take_value(reader, NULL);
    return true;
}

void row_reader_free(struct row_reader *reader)
{
    json_decref(reader->cells);
    json_decref(reader->more);
}

json_t *row_cell(const struct row_reader *reader, const char *key)
{
    for (size_t i = 0; i < reader->table->columns.count; i++) {
        const char *own = reader->table->columns.items[i].key;

        if (own != NULL && strcmp(own, key) == 0)
            return json_array_get(reader->cells, i);
    }
    return NULL;
}

json_t *row_object(const struct row_reader *reader)
{
    json_t *object = object_of(reader->table, reader->cells);

    if (json_is_object(reader->more))
        json_object_update(object, reader->more);
    return object;
}
