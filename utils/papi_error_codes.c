#include "utils/common/banner.h"

enum { RULE_WIDTH = 34 };

static const struct command command = {
    .name = "papi_error_codes",
    .summary = "Lists the library's return codes and their meanings.",
};

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    putchar('\n');
    print_rule('-', RULE_WIDTH);
    printf("For PAPI Version: %s\n", interface_version());
    print_rule('-', RULE_WIDTH);
    for (int code = PAPI_OK; code > -PAPI_NUM_ERRORS; code--)
        printf("Error code %4d: %s\n", code, PAPI_strerror(code));
    printf("There are %d error codes defined\n", PAPI_NUM_ERRORS);
    print_rule('-', RULE_WIDTH);
    putchar('\n');
    return command_finish(0);
}
