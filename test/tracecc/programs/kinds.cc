/* The C++ kinds of function, named as in kinds.c. */
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

template <typename T> class Field
{
    std::vector<T> cells;

  public:
    explicit Field(int size) : cells(size)
    {
    }

    T &tiny_at(int i)
    {
        return cells.at(i);
    }

    int tiny_size() const
    {
        return static_cast<int>(cells.size());
    }

    template <typename Rule> void work_fill(Rule rule)
    {
        for (int i = 0; i < tiny_size(); i++)
            tiny_at(i) = rule(i);
    }

    void work_sort()
    {
        std::sort(cells.begin(), cells.end(), [](T a, T b) { return a > b; });
    }

    T work_sum() const
    {
        return std::accumulate(cells.begin(), cells.end(), T());
    }
};

static float tiny_doubled(float x)
{
#ifdef __SSE__
    return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set1_ps(4 * x * x)));
#else
    return x + x;
#endif
}

__attribute__((noinline)) static void work_throw(const std::string &text)
{
    if (!text.empty())
        throw std::runtime_error(text + "!");
}

__attribute__((noinline)) static void work_pass_on(const char *text)
{
    work_throw(std::string(text) + " thrown");
}

__attribute__((noinline)) static void work_after_catch(const char *text)
{
    std::puts(text);
}

__attribute__((noinline)) static void work_catch()
{
    try {
        work_pass_on("once");
    } catch (const std::runtime_error &error) {
        work_after_catch(error.what());
    }
}

int main(int argc, char **)
try {
    Field<double> field(99 + argc);
    /* This is the only lambda with work of its own. It is called twice. */
    auto scale = [&field](long factor) {
        for (int i = 0; i < field.tiny_size(); i++)
            field.tiny_at(i) *= factor;
    };

    field.work_fill([](int i) { return tiny_doubled(i % 7); });
    scale(2);
    scale(3);
    field.work_sort();
    std::printf("%g %g\n", field.work_sum(), field.tiny_at(0));
    work_catch();
    return 0;
} catch (...) {
    return 1;
}
