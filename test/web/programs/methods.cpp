/* Makes more calls than a page has room for, among them three of a rare method. With an argument it
 * makes few, says so, and then waits for its input in another method. */
#include <unistd.h>

namespace a_namespace_with_a_very_long_name
{
static volatile int sink;

template <typename T> struct Pair {
    __attribute__((noinline)) void compute(T rounds)
    {
        for (T i = 0; i < rounds; i++)
            sink = i;
    }

    __attribute__((noinline)) void seldom(T value)
    {
        sink = value;
    }

    __attribute__((noinline)) bool listen()
    {
        char letter;

        return write(STDOUT_FILENO, "waiting\n", 8) > 0 && read(STDIN_FILENO, &letter, 1) > 0;
    }
};
} // namespace a_namespace_with_a_very_long_name

int main(int argc, char **)
{
    a_namespace_with_a_very_long_name::Pair<int> pair;

    for (int step = 1; step <= (argc > 1 ? 100 : 240000); step++) {
        pair.compute(300);
        if (step % 70000 == 0)
            pair.seldom(step);
    }
    return argc > 1 && pair.listen();
}
