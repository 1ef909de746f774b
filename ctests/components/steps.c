/* A program with a region in which it writes 10 MB, and, given two files, makes the first and waits for the second. */
#include <fcntl.h>
#include <unistd.h>

#include "support/check.h"

int main(int argc, char **argv)
{
    static char block[10000];
    int fd = open("/dev/null", O_WRONLY);

    CHECK_OK(PAPI_hl_region_begin("work"));
    for (int i = 0; i < 1000; i++)
        CHECK_EQ(write(fd, block, sizeof block), sizeof block);
    CHECK(argc < 3 || creat(argv[1], 0600) >= 0);
    for (int naps = 0; argc == 3 && access(argv[2], F_OK) != 0 && naps < 6000; naps++)
        usleep(10000);
    CHECK_OK(PAPI_hl_region_end("work"));
    return 0;
}
