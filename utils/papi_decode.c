#include <string.h>

#include "utils/common/banner.h"
#include "utils/common/escape.h"
#include "utils/common/events.h"

static bool available_only, event_file;

static const struct flag flags[] = {
    {'a', "avail", NULL, "print only the events that can be counted", .given = &available_only},
    {0, "event-file", NULL, "print those as a file for PAPI_USER_EVENTS_FILE", .given = &event_file},
    {0},
};

static const struct command command = {
    .name = "papi_decode",
    .summary = "Prints the definitions of the presets and the user-defined events as CSV.",
    .flags = flags,
};

static bool has_formula(const PAPI_event_info_t *info)
{
    return strcmp(info->derived, "DERIVED_POSTFIX") == 0 || strcmp(info->derived, "DERIVED_INFIX") == 0;
}

static bool is_whole(const PAPI_event_info_t *info)
{
    return info->count <= PAPI_MAX_INFO_TERMS && (*info->postfix || !has_formula(info));
}

static void print_field(void (*write)(FILE *, const char *), const char *text)
{
    putchar(',');
    write(stdout, text);
}

static void print_table_row(const PAPI_event_info_t *info)
{
    write_csv_text(stdout, info->symbol);
    print_field(write_csv_text, info->derived);
    print_field(write_csv_text, info->postfix);
    print_field(write_csv_prose, info->short_descr);
    print_field(write_csv_prose, info->long_descr);
    print_field(write_csv_prose, info->note);
    for (int term = 0; term < term_count(info); term++)
        print_field(write_csv_text, info->name[term]);
    putchar('\n');
}

/* The library must read back exactly this text, so it gets no apostrophe for spreadsheets. */
static void write_word(FILE *stream, const char *text)
{
    if (strpbrk(text, ",\"# \t"))
        write_quoted(stream, text);
    else
        fputs(text, stream);
}

static void print_text(const char *key, const char *text)
{
    if (*text) {
        printf(",%s", key);
        print_field(write_quoted, text);
    }
}

static void print_event_row(const PAPI_event_info_t *info)
{
    fputs(IS_PRESET((int)info->event_code) ? "PRESET" : "EVENT", stdout);
    print_field(write_word, info->symbol);
    if (has_formula(info))
        printf(",DERIVED_POSTFIX,%s", info->postfix);
    else
        printf(",%s", info->derived);
    for (int term = 0; term < term_count(info); term++)
        print_field(write_word, info->name[term]);
    print_text("SDESC", info->short_descr);
    print_text("LDESC", info->long_descr);
    print_text("NOTE", info->note);
    putchar('\n');
}

int main(int argc, char **argv)
{
    PAPI_event_info_t info;
    int status = 0;

    command_parse(&command, argc, argv);
    library_start();
    notice_hardware_obstacle();
    if (event_file)
        printf("# Events as Tally %s defined them on this CPU: %s\n", TALLY_VERSION, describe_hardware()->model_string);
    else
        puts("name,derived,postfix,short_descr,long_descr,note,[native,...]\n");
    for (int code = 0; next_defined(&code);) {
        describe_event(code, &info);
        if (info.count == 0 && (available_only || event_file))
            continue;
        if (is_whole(&info)) {
            (event_file ? print_event_row : print_table_row)(&info);
        } else {
            notice("%s is left out: PAPI_get_event_info has room for only %d terms and %zu bytes of formula",
                   info.symbol, PAPI_MAX_INFO_TERMS, sizeof info.postfix - 1);
            status = 1;
        }
    }
    return command_finish(status);
}
