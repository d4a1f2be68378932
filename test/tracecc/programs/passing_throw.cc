/* An exception passes through a function that the linker could inline into the one that catches.
 * The halves are compiled apart: with -DINNER, and without. */
void fail();
void pass_on();

#ifdef INNER
void pass_on()
{
    fail();
}
#else
static volatile int count;

__attribute__((noinline)) void fail()
{
    if (count == 0)
        throw 1;
}

__attribute__((noinline)) static void afterwards()
{
    count = 1;
}

int main()
{
    try {
        pass_on();
    } catch (...) {
        afterwards();
    }
    return 0;
}
#endif
