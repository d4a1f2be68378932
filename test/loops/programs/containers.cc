/* Loops whose instructions come mostly from the standard library's headers. They are marked as in
 * kernels.c. */
#include <cmath>
#include <vector>

#define KERNEL extern "C" __attribute__((noinline))

using numbers = std::vector<double>;

KERNEL void ranged(numbers &a)
{
    for (double &x : a)    /* ranged */
        x = x * 0.5 + 1.0; /* end */
}

KERNEL void indexed(numbers &a, const numbers &b)
{
    for (std::size_t i = 0; i < a.size(); i++) /* indexed */
        a[i] = std::abs(b[i]) * 3.0;           /* end */
}

KERNEL void checked(numbers &a, const numbers &b)
{
    for (std::size_t i = 1; i < a.size(); i++) /* checked */
        a.at(i) = a.at(i - 1) * 0.5 + b.at(i); /* end */
}

extern "C" void run_containers(int kernel, long n)
{
    static numbers a(n, 1.0), b(n, 2.0);

    if (kernel == 0)
        ranged(a);
    else if (kernel == 1)
        indexed(a, b);
    else
        checked(a, b);
}
