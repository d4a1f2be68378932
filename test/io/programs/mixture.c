/* Writes a file through a seeded mixture of stdio calls, and reads all of it through another.
 * Usage: mixture SEED THREADS. A seed also chooses the buffering. Prints the number of writes. */
#include "check.h"

#include <pthread.h>
#include <string.h>

static FILE *file;
static int others;
static _Atomic unsigned long writes;
static _Atomic unsigned next_seed;

static void write_something(unsigned *seed)
{
    static const char text[6000] = "a line of text\n";
    int choice = rand_r(seed) % 100;

    if (choice < 30) {
        fputc('a' + choice % 26, file);
    } else if (choice < 50) {
        flockfile(file);
        putc_unlocked(choice == 30 ? '\n' : 'u', file);
        funlockfile(file);
    } else if (choice < 70) {
        fprintf(file, "%*d ", rand_r(seed) % 40, choice);
    } else if (choice < 85) {
        fputs(text + rand_r(seed) % 10, file);
    } else {
        fwrite("0123456789012345678901234567890123456789", 2, 1 + rand_r(seed) % 20, file);
    }
    if (rand_r(seed) % 1000 == 0)
        fflush(others > 0 || rand_r(seed) % 2 ? file : NULL);
    if (rand_r(seed) % 2000 == 0) {
        fprintf(file, "%*d", 1 + rand_r(seed) % 20000, 0);
        writes++;
    }
    writes++;
}

static void *write_much(void *unused)
{
    unsigned seed = next_seed++;

    for (int i = 0; i < 20000; i++)
        write_something(&seed);
    return unused;
}

static void read_something(unsigned *seed)
{
    static char data[20000], *line;
    static size_t room;
    int choice = rand_r(seed) % 100, character;

    if (choice < 30) {
        fgetc(file);
    } else if (choice < 55) {
        getc_unlocked(file);
    } else if (choice < 65) {
        character = getc(file);
        ungetc(character, file);
    } else if (choice < 75) {
        CHECK(fscanf(file, "%19s", data) <= 1);
    } else if (choice < 85) {
        CHECK(fgets(data, 2 + rand_r(seed) % 20, file) != NULL || feof(file));
    } else if (choice < 87) {
        CHECK(getdelim(&line, &room, ' ', file) > 0 || feof(file));
    } else {
        size_t size = rand_r(seed) % 500 == 0 ? 9000 : rand_r(seed) % 20;

        CHECK(fread(data, 1, size, file) == size || feof(file));
    }
}

int main(int count, char **arguments)
{
    static const int modes[] = {_IOFBF, _IOLBF, _IOFBF, _IONBF};
    unsigned seed = count > 2 ? (unsigned)atoi(arguments[1]) : 0;
    pthread_t threads[8] = {0};

    others = count > 2 ? atoi(arguments[2]) - 1 : 0;
    next_seed = seed;
    file = fopen("mixture", "w");
    setvbuf(file, NULL, modes[seed % 4], 0);
    for (int i = 0; i < others; i++)
        pthread_create(&threads[i], NULL, write_much, NULL);
    write_much(NULL);
    for (int i = 0; i < others; i++)
        pthread_join(threads[i], NULL);
    file = freopen("mixture", "r", file);
    while (!feof(file))
        read_something(&seed);
    printf("%lu\n", writes);
    return 0;
}
