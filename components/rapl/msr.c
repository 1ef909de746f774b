/* A CPU's register is read at its own number in the CPU's device file. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "components/rapl/rapl.h"

int msr_read(const char *path, uint32_t address, uint64_t *value)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? -1 : pread64(fd, value, sizeof *value, address);
    int error = length < 0 ? errno : EIO;

    if (fd >= 0)
        close(fd);
    if (length != (ssize_t)sizeof *value)
        return source_failed(path, -error);
    own_read_calls++;
    own_bytes_read += sizeof *value;
    return PAPI_OK;
}
