/* Nearly all the time is in code that `total` has inlined from the C++ library. */
#include <numeric>
#include <vector>

__attribute__((noinline)) static double total(const std::vector<double> &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0); /* SUM */
}

int main()
{
    std::vector<double> values(10000, 1);

    for (int i = 0; i < 30000; i++)
        values[0] = total(values) / 1e9;
    return values[0] > 1;
}
