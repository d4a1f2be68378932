/* Writes files through zlib and libbz2, which it loads only once it runs. libbz2 uses stdio. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define BYTES 100000

static char bytes[BYTES];

static void through_zlib(void *library)
{
    void *(*open)(const char *, const char *) = dlsym(library, "gzopen");
    int (*write)(void *, const void *, unsigned) = dlsym(library, "gzwrite");
    int (*close)(void *) = dlsym(library, "gzclose");
    void *file = open("out.gz", "w0"); /* OPENS */

    for (int i = 0; i < 10; i++)
        write(file, bytes, BYTES); /* WRITES */
    if (close(file) != 0)
        exit(1);
}

/* Each small file takes one call of fwrite, which the stream's buffer serves. */
static void through_bzip2(void *library)
{
    void *(*open)(int *, FILE *, int, int, int) = dlsym(library, "BZ2_bzWriteOpen");
    void (*close)(int *, void *, int, unsigned *, unsigned *) = dlsym(library, "BZ2_bzWriteClose");
    FILE *file = fopen("out.bz2", "w");
    int error;

    for (int i = 0; i < 1500; i++)
        close(&error, open(&error, file, 1, 0, 0), 0, NULL, NULL); /* BATCHES */
    if (error != 0 || fclose(file) != 0)
        exit(1);
}

int main(void)
{
    through_zlib(dlopen("libz.so.1", RTLD_NOW));
    through_bzip2(dlopen("libbz2.so.1", RTLD_NOW));
    return 0;
}
