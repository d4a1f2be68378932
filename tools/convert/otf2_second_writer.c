#include "tools/convert/otf2_second_writer.h"

static OTF2_CallbackCode get_size(void *data, OTF2_CollectiveContext *context, uint32_t *size)
{
    (void)data, (void)context;
    *size = 2;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode get_rank(void *data, OTF2_CollectiveContext *context, uint32_t *rank)
{
    (void)data, (void)context;
    *rank = 1;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode barrier(void *data, OTF2_CollectiveContext *context)
{
    (void)data, (void)context;
    return OTF2_CALLBACK_SUCCESS;
}

/* All that the first writer tells the others is an error code, which is 0 for success. */
static OTF2_CallbackCode broadcast(void *data, OTF2_CollectiveContext *context, void *values,
                                   uint32_t count, OTF2_Type type, uint32_t root)
{
    (void)data, (void)context, (void)root;
    if (count != 1 || type != OTF2_TYPE_INT64)
        return OTF2_CALLBACK_ERROR;
    *(int64_t *)values = OTF2_SUCCESS;
    return OTF2_CALLBACK_SUCCESS;
}

/* The library asks for the other operations too, but its plain files need none of them. */
static OTF2_CallbackCode exchange(void *data, OTF2_CollectiveContext *context, const void *in,
                                  void *out, uint32_t count, OTF2_Type type, uint32_t root)
{
    (void)data, (void)context, (void)in, (void)out, (void)count, (void)type, (void)root;
    return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode gather_some(void *data, OTF2_CollectiveContext *context, const void *in,
                                     uint32_t count, void *out, const uint32_t *counts,
                                     OTF2_Type type, uint32_t root)
{
    (void)data, (void)context, (void)in, (void)count, (void)out, (void)counts, (void)type,
        (void)root;
    return OTF2_CALLBACK_ERROR;
}

static OTF2_CallbackCode scatter_some(void *data, OTF2_CollectiveContext *context, const void *in,
                                      const uint32_t *counts, void *out, uint32_t count,
                                      OTF2_Type type, uint32_t root)
{
    (void)data, (void)context, (void)in, (void)counts, (void)out, (void)count, (void)type,
        (void)root;
    return OTF2_CALLBACK_ERROR;
}

const OTF2_CollectiveCallbacks otf2_second_writer = {
    .otf2_get_size = get_size,
    .otf2_get_rank = get_rank,
    .otf2_barrier = barrier,
    .otf2_bcast = broadcast,
    .otf2_gather = exchange,
    .otf2_gatherv = gather_some,
    .otf2_scatter = exchange,
    .otf2_scatterv = scatter_some,
};
