/* Writes 300 bytes in items of 10. */
#include <stdio.h>

int main(void)
{
    static const char items[300];
    FILE *file = fopen("file", "w");

    fwrite(items, 10, 30, file);
    return fclose(file);
}
