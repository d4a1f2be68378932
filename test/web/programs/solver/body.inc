/* The middle of a function in main.cc. */
for (std::clock_t start = std::clock(); !has_used(start, 150);)
    for (int i = 0; i < ROUND; i++)
        sum = sum * 0.5 + i; // included
