/* Calls its own code through std::function and std::thread. The optimiser inlines that code into
 * functions of the C++ library, which then stand for it. */
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <thread>
#include <vector>

static volatile long sum;

static void add_up()
{
    for (int i = 0; i < 1000; i++)
        sum = sum + i;
}

__attribute__((noinline)) static void call_thrice(const std::function<void()> &task)
{
    for (int i = 0; i < 3; i++)
        task();
}

__attribute__((noinline)) static int sort_and_count(int size)
{
    std::vector<int> numbers(size);
    std::map<int, int> counts;

    for (int i = 0; i < size; i++)
        numbers[i] = i * 7919 % 101;
    std::sort(numbers.begin(), numbers.end());
    for (int number : numbers)
        counts[number]++;
    return static_cast<int>(counts.size());
}

int main(int argc, char **)
try {
    call_thrice([] { add_up(); });
    std::thread([] { add_up(); }).join();
    std::printf("%ld %d\n", sum, sort_and_count(1000 * argc));
    return 0;
} catch (...) {
    return 1;
}
