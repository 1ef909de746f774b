#include "os/nearest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/ascii.h"
#include "os/error.h"

void nearest_begin(struct nearest *nearest, const char *wanted, size_t length)
{
    snprintf(nearest->wanted, sizeof nearest->wanted, "%.*s", (int)length, wanted);
    nearest->distance = 1 + (int)strlen(nearest->wanted) / 4;
    nearest->count = 0;
}

static int least(int one, int other)
{
    return one < other ? one : other;
}

/* The insertions, deletions, changes and swaps of neighbours that turn one into the other. */
static int edit_distance(const char *one, int one_length, const char *other, int other_length)
{
    int rows[3][PAPI_MAX_STR_LEN] = {{0}};

    for (int i = 0; i <= one_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

        for (int j = 0; j <= other_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + (ascii_lower(one[i - 1]) != ascii_lower(other[j - 1])));
            if (i > 1 && j > 1 && ascii_lower(one[i - 1]) == ascii_lower(other[j - 2]) &&
                ascii_lower(one[i - 2]) == ascii_lower(other[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[one_length % 3][other_length];
}

void nearest_offer(struct nearest *nearest, const char *compared, const char *shown)
{
    int wanted_length = (int)strlen(nearest->wanted), length = (int)strnlen(compared, PAPI_MAX_STR_LEN);

    if (length == PAPI_MAX_STR_LEN || abs(length - wanted_length) > nearest->distance)
        return;
    int distance = edit_distance(nearest->wanted, wanted_length, compared, length);
    if (distance < nearest->distance) {
        nearest->distance = distance;
        nearest->count = 0;
    }
    for (int i = 0; i < nearest->count; i++)
        if (strcmp(nearest->names[i], shown) == 0)
            return;
    if (distance == nearest->distance && nearest->count < NEAREST_COUNT)
        snprintf(nearest->names[nearest->count++], sizeof *nearest->names, "%s", shown);
}

bool nearest_suggest(const struct nearest *nearest)
{
    for (int i = 0; i < nearest->count; i++)
        error_append("%s%s", i == 0 ? "; did you mean " : " or ", nearest->names[i]);
    if (nearest->count)
        error_append("?");
    return nearest->count > 0;
}
