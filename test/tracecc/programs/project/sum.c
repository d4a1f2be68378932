long sum_below(int limit)
{
    long sum = 0;

    for (int i = 0; i < limit; i++)
        sum += i % 10;
    return sum;
}
