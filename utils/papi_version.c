#include "utils/common/banner.h"

static const struct command command = {
    .name = "papi_version",
    .summary = "Prints the version of PAPI's interface that the library has. --version gives Tally's own.",
};

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    printf("PAPI Version: %s\n", interface_version());
    return command_finish(0);
}
