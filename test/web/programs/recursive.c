/* ping and pong call each other, and tiny is called so often that it is throttled. */
static volatile long sum;

static void ping(int depth);

__attribute__((noinline)) static void pong(int depth)
{
    ping(depth - 1);
}

__attribute__((noinline)) static void ping(int depth)
{
    for (long i = 0; i < 100000; i++)
        sum++;
    if (depth > 0)
        pong(depth);
}

__attribute__((noinline)) static void tiny(void)
{
    sum++;
}

int main(void)
{
    ping(5);
    for (int i = 0; i < 3000000; i++)
        tiny();
    return 0;
}
