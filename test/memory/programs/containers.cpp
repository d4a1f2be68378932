// Allocates through the standard library. Each line that the tests look for bears a name.
#include <map>
#include <memory>
#include <new>
#include <vector>

void *volatile kept;
volatile std::size_t too_much = std::size_t(1) << 62;

static void fill()
{
    std::vector<double> field(1000000); /* field */
    std::map<int, int> table;

    kept = field.data();
    for (int i = 0; i < 1000; i++)
        table[i] = i;       /* table */
    kept = new char[12345]; /* leak */
}

int main()
{
    fill();
    try {
        kept = new char[too_much];
    } catch (const std::bad_alloc &) {
        kept = new char[5]; /* caught */
        return 0;
    }
    return 1;
}
