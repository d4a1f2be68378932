/* Reads and rewrites records at seeded places of a file, as a small database would. */
#include "check.h"

int main(void)
{
    static char data[100000];
    FILE *file = fopen("records", "w+");
    unsigned seed = 1;

    CHECK(fwrite(data, sizeof data, 1, file) == 1);
    for (int i = 0; i < 2000; i++) {
        long place = rand_r(&seed) % (i % 100 < 50 ? 5000 : 90000);
        size_t size = 1 + rand_r(&seed) % (i % 50 == 0 ? 9000 : 100);

        CHECK(fseek(file, place, SEEK_SET) == 0);
        if (rand_r(&seed) % 4 == 0)
            CHECK(fwrite(data, size, 1, file) == 1);
        else
            CHECK(fread(data, size, 1, file) == 1);
    }
    return fclose(file);
}
