// allocate THREADS: each thread builds and drops maps of strings and lists, 3 million blocks in
// all.
#include <cstdlib>
#include <list>
#include <map>
#include <string>
#include <thread>
#include <vector>

static void build(int rounds)
{
    for (int round = 0; round < rounds; round++) {
        std::map<int, std::string> names;
        std::list<std::vector<double>> rows;

        for (int i = 0; i < 12500; i++) {
            names[i * 7919 % 12500] = std::string(20 + i % 100, 'x');
            rows.emplace_back(1 + i % 50);
        }
    }
}

int main(int count, char **arguments)
{
    std::vector<std::thread> threads(count > 1 ? std::atoi(arguments[1]) : 1);

    for (auto &thread : threads)
        thread = std::thread(build, 60 / threads.size());
    for (auto &thread : threads)
        thread.join();
}
