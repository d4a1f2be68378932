#include "tools/tprof/web/page.h"

#include "common/base/alloc.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Higher levels take several times as long on a timeline, and save little. */
#define COMPRESSION 4
#define JSON_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(9))

char *base64(const unsigned char *bytes, size_t size)
{
    size_t room = (size + 2) / 3 * 4 + 1;
    char *text = xcalloc(room, 1);

    b64_ntop(bytes, size, text, room);
    return text;
}

/* Deflates JSON as it is written, so that its text is never held whole. */
struct packer {
    z_stream zlib;
    ARRAY(unsigned char) bytes;
    size_t pending;
    unsigned char text[BUFSIZ];
};

static void start_packing(struct packer *packer)
{
    if (deflateInit(&packer->zlib, COMPRESSION) != Z_OK) {
        fputs("tprof: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
}

static void deflate_pending(struct packer *packer, int flush)
{
    packer->zlib.next_in = packer->text;
    packer->zlib.avail_in = (uInt)packer->pending;
    do {
        packer->zlib.next_out =
            ARRAY_RESERVE(packer->bytes, packer->bytes.count + BUFSIZ) + packer->bytes.count;
        packer->zlib.avail_out = BUFSIZ;
        deflate(&packer->zlib, flush);
        packer->bytes.count += BUFSIZ - packer->zlib.avail_out;
    } while (packer->zlib.avail_out == 0);
    packer->pending = 0;
}

static int pack_piece(const char *piece, size_t size, void *data)
{
    struct packer *packer = data;

    for (size_t i = 0; i < size; i++) {
        if (packer->pending == sizeof packer->text)
            deflate_pending(packer, Z_NO_FLUSH);
        packer->text[packer->pending++] = (unsigned char)piece[i];
    }
    return 0;
}

static char *end_packing(struct packer *packer)
{
    deflate_pending(packer, Z_FINISH);
    deflateEnd(&packer->zlib);

    char *packed = base64(packer->bytes.items, packer->bytes.count);

    free(packer->bytes.items);
    return packed;
}

char *page_pack(json_t *json)
{
    struct packer packer = {0};

    start_packing(&packer);
    json_dump_callback(json, pack_piece, &packer, JSON_FLAGS);
    json_decref(json);
    return end_packing(&packer);
}

char *page_pack_report(struct report *report)
{
    struct packer packer = {0};

    start_packing(&packer);
    report_dump_json(report, JSON_FLAGS, pack_piece, &packer);
    return end_packing(&packer);
}

void page_part(FILE *out, const char *name, const char *packed)
{
    fprintf(out, "<script type=\"text/plain\" data-part=\"%s\">%s</script>\n", name, packed);
}

static bool has_suffix(const struct page_file *file, const char *suffix)
{
    return strcmp(strrchr(file->name, '.'), suffix) == 0;
}

/* An import map lets the modules find each other inside one file, with no bundler. */
static void write_modules(FILE *out)
{
    json_t *imports = json_object(), *map = json_pack("{so}", "imports", imports);

    for (const struct page_file *file = PAGE_FILES; file->name != NULL; file++) {
        if (!has_suffix(file, ".js"))
            continue;

        char *name = xasprintf("tprof/%s", file->name), *text = base64(file->bytes, file->size);

        json_object_set_new(imports, name, json_sprintf("data:text/javascript;base64,%s", text));
        free(text);
        free(name);
    }
    fputs("<script type=\"importmap\">", out);
    json_dumpf(map, out, JSON_COMPACT);
    fputs("</script>\n", out);
    json_decref(map);
}

/* The text and the script come before the data, so that a file that is cut off can say so. A module
 * runs only when all of the file has been read. */
void page_begin(FILE *out, bool is_served)
{
    fprintf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; "
        "connect-src '%s'; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>tprof</title>\n</head>\n<body>\n"
        "<p class=\"loading\">Opening the report. If this text stays, the file is cut off, or the "
        "browser lacks JavaScript or is older than Chrome 111, Firefox 113 or Safari "
        "16.4.</p>\n<style>\n",
        is_served ? "self" : "none");
    for (const struct page_file *file = PAGE_FILES; file->name != NULL; file++)
        if (has_suffix(file, ".css"))
            fwrite(file->bytes, 1, file->size, out);
    fputs("</style>\n", out);
    write_modules(out);
    fputs("<script type=\"module\">import \"tprof/main.js\";</script>\n", out);
}

void page_end(FILE *out)
{
    fputs("</body>\n</html>\n", out);
}
