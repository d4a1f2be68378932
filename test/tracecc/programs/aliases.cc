/* The constructor and the destructor each have two symbols. */
#include <string>
#include <unistd.h>

#define KEEP __attribute__((noinline))

struct Cell {
    Cell();
    ~Cell();
};

KEEP Cell::Cell()
{
    usleep(1);
}

KEEP Cell::~Cell()
{
    usleep(2);
}

KEEP std::string label(int)
{
    return "cell";
}

extern "C" KEEP void force_()
{
    usleep(3);
}

int main()
{
    Cell cell;

    force_();
    return label(1).empty();
}
