/* Computes until it is killed. */
int main(void)
{
    for (volatile unsigned rounds = 0;; rounds++)
        continue;
}
