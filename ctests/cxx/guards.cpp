// Leaves regions in each way, and names them in each way, for regions.sh.
#include "cxx/support.hpp"

static void throws()
{
    const tally::region guard(__func__);

    touch_pages(1000);
    throw std::runtime_error("on purpose");
}

int main()
{
    const tally::region whole("main");
    char buffer[] = "buffer";

    try {
        throws();
    } catch (const std::runtime_error &) {
        touch_pages(2000);
    }
    const tally::region from_string(std::string(20, 's'));
    const tally::region from_freed_pointer(std::string(20, 'p').c_str());
    const tally::region from_buffer(buffer);
    buffer[0] = 'x';
    return std::string(20, buffer[0]).empty();
}
