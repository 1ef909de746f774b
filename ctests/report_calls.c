/* The calls with which a runtime writes the regions' report. ctests/python has them at work in pools of workers. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/check.h"

static void mark(const char *name)
{
    CHECK_OK(PAPI_hl_region_begin(name));
    CHECK_OK(PAPI_hl_region_end(name));
}

static const char *text_of(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "r");

    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void a_checkpoint_goes_on_and_a_finish_is_final(void)
{
    char report[64];

    snprintf(report, sizeof report, "ending/papi_hl_output/rank_000000_%d.json", (int)getpid());
    CHECK_EQ(setenv("PAPI_OUTPUT_DIRECTORY", "ending", 1), 0);
    CHECK_OK(PAPIX_hl_checkpoint());
    CHECK(access("ending", F_OK) != 0);
    mark("first");
    CHECK_OK(PAPIX_hl_checkpoint());
    CHECK_CONTAINS(text_of(report), "\"first\"");
    CHECK_CONTAINS(text_of(report), "\"cut_short\"");
    mark("second");
    CHECK_OK(PAPIX_hl_finish(3));
    CHECK_EQ(PAPI_hl_region_begin("third"), PAPI_EMISC);
    CHECK_OK(PAPIX_hl_checkpoint());
    CHECK_OK(PAPIX_hl_finish(4));
    CHECK_CONTAINS(text_of(report), "\"second\"");
    CHECK_CONTAINS(text_of(report), "\"exit_status\":\"3\"");
}

/* The harness has forked this case with the library loaded. */
static void a_forked_child_keeps_its_parents_run(void)
{
    CHECK_EQ(PAPIX_hl_join_run(0, 0), PAPI_EINVAL);
    CHECK_EQ(PAPIX_hl_join_run(1, -1), PAPI_EINVAL);
    CHECK_EQ(PAPIX_hl_join_run(getpid(), 0), PAPI_EISRUN);
    CHECK_REASON("part of a run already");
}

TEST_MAIN(CASE(a_checkpoint_goes_on_and_a_finish_is_final), CASE(a_forked_child_keeps_its_parents_run))
