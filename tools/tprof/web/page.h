/* The page as one HTML file: its style, its modules and its data. The data comes in parts, each of
 * them JSON, deflated and in Base64, so that no name from a trace is ever markup and a view unpacks
 * only what it draws. */
#ifndef TPROF_WEB_PAGE_H
#define TPROF_WEB_PAGE_H
#include "tools/tprof/output/report.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* The files of page/, which embed.sh turns into this list. It ends with {0}. */
struct page_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
};
extern const struct page_file PAGE_FILES[];

/* Only a page that `is_served` may make requests, and those only to its own server. */
void page_begin(FILE *out, bool is_served);
void page_end(FILE *out);

/* Returns a text to free. */
char *base64(const unsigned char *bytes, size_t size);

/* Takes over `json`, and returns the text for page_part, to free. */
char *page_pack(json_t *json);
/* The same for the JSON that a command prints. */
char *page_pack_report(struct report *report);
void page_part(FILE *out, const char *name, const char *packed);

#endif
