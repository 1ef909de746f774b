#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "papi.h"
#include "utils/common/command.h"

enum { MAX_FLAGS = 48, FIRST_LONG_KEY = 256, HELP_COLUMN = 24 };

/* A command's own flags and the standard ones, also as getopt_long wants them. */
struct parser {
    const struct command *command;
    struct flag flags[MAX_FLAGS];
    int count;
    char letters[2 * MAX_FLAGS + 3];
    struct option names[MAX_FLAGS + 1];
    int name_count;
    const char *values[MAX_FLAGS]; /* that each was last given */
};

static int key_of(const struct parser *parser, int index)
{
    return parser->flags[index].letter ? parser->flags[index].letter : FIRST_LONG_KEY + index;
}

static const struct flag *flag_of(const struct parser *parser, int key)
{
    for (int index = 0; index < parser->count; index++)
        if (key_of(parser, index) == key)
            return &parser->flags[index];
    return NULL;
}

static void add_flag(struct parser *parser, struct flag flag)
{
    char *letters_end = strchr(parser->letters, '\0');

    if (parser->count == MAX_FLAGS)
        die("more than %d flags", MAX_FLAGS);
    parser->flags[parser->count] = flag;
    if (flag.letter) {
        letters_end[0] = flag.letter;
        letters_end[1] = flag.value ? ':' : '\0';
    }
    if (flag.name)
        parser->names[parser->name_count++] = (struct option){flag.name, flag.value ? required_argument : no_argument,
                                                              NULL, key_of(parser, parser->count)};
    parser->count++;
}

static void print_flag(const struct flag *flag)
{
    int width = flag->letter ? printf("  -%c%s", flag->letter, flag->name ? ", " : "") : printf("      ");

    if (flag->name)
        width += printf("--%s", flag->name);
    if (flag->value)
        width += printf(" %s", flag->value);
    printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", flag->help);
}

static void print_help(const struct parser *parser)
{
    const struct command *command = parser->command;

    printf("Usage: %s [OPTION...]%s%s\n%s\n\nOptions:\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    for (int index = 0; index < parser->count; index++)
        print_flag(&parser->flags[index]);
    if (command->details)
        printf("\n%s\n", command->details);
}

/* As "-e" or "--csv"; valid until the next call. */
static const char *spelling(const struct flag *flag)
{
    static char text[64];

    if (flag->letter)
        snprintf(text, sizeof text, "-%c", flag->letter);
    else
        snprintf(text, sizeof text, "--%s", flag->name);
    return text;
}

static int parse_number(const struct flag *flag, const char *value)
{
    char *end;
    long long number = strtoll(value, &end, 10);

    if (end == value || *end || number < flag->min || number > flag->max)
        usage_error("%s needs a whole number from %d to %d, not '%s'", spelling(flag), flag->min, flag->max, value);
    return (int)number;
}

static void check_repeat(struct parser *parser, const struct flag *flag, const char *value)
{
    const char **earlier = &parser->values[flag - parser->flags];

    if ((flag->text || flag->number) && *earlier && strcmp(*earlier, value) != 0)
        usage_error("%s takes one value, but was given '%s' and '%s'", spelling(flag), *earlier, value);
    *earlier = value;
}

static void apply(const struct flag *flag, const char *value)
{
    if (flag->given)
        *flag->given = true;
    if (flag->text)
        *flag->text = value;
    if (flag->number)
        *flag->number = parse_number(flag, value);
    if (flag->take)
        flag->take(value);
}

/* getopt_long has stepped past a bad long flag, but may still be inside a word of letters. */
static _Noreturn void refuse(const struct parser *parser, int key, const char *last_word)
{
    if (key == ':')
        usage_error("%s needs a value", last_word);
    if (optopt && !flag_of(parser, optopt))
        usage_error("unknown option -%c", optopt);
    usage_error("unknown option %s", last_word);
}

int command_parse(const struct command *command, int argc, char **argv)
{
    struct parser parser = {.command = command};
    bool help = false, version = false;
    int key;

    command_identify(command);
    snprintf(parser.letters, sizeof parser.letters, "%s:", command->flags_end_at_operand ? "+" : "");
    for (const struct flag *flag = command->flags; flag && flag->help; flag++)
        add_flag(&parser, *flag);
    add_flag(&parser, (struct flag){'h', "help", NULL, "print this help", .given = &help});
    add_flag(&parser, (struct flag){0, "version", NULL, "print the version", .given = &version});

    while (!help && !version && (key = getopt_long(argc, argv, parser.letters, parser.names, NULL)) != -1) {
        const struct flag *flag = flag_of(&parser, key);

        if (!flag)
            refuse(&parser, key, argv[optind - 1]);
        check_repeat(&parser, flag, optarg);
        apply(flag, optarg);
    }
    if (help)
        print_help(&parser);
    if (version)
        printf("%s (Tally) %s\n", command->name, TALLY_VERSION);
    if (help || version)
        exit(command_finish(0));
    if (optind < argc && !command->operands)
        usage_error("unexpected argument '%s'", argv[optind]);
    return optind;
}
