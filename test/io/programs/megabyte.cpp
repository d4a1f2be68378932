// Writes 1 MiB through a C++ stream and 1 MiB through stdio, and reads the first back.
#include <cstdio>
#include <fstream>

int main()
{
    static char block[256];
    std::ofstream out("stream");
    std::FILE *file = std::fopen("fwrite", "w");

    for (int i = 0; i < 4096; i++) {
        out.write(block, sizeof block);
        std::fwrite(block, 1, sizeof block, file);
    }
    out.close();
    std::ifstream in("stream");
    while (in.read(block, sizeof block)) {
    }
    return std::fclose(file);
}
