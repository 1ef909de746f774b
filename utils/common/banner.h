/* The description of the machine with which the listings begin. */
#ifndef UTILS_COMMON_BANNER_H
#define UTILS_COMMON_BANNER_H

#include "papi.h"
#include "utils/common/json.h"

enum { LINE_WIDTH = 80 };

void print_rule(char character, int width);

/* Prints text in lines of at most width characters, broken at spaces and padded to width if after is not empty. */
void print_wrapped(const char *before, const char *text, int width, const char *after);

void print_banner(const char *title);

/* Such as "7.2.0.0". */
const char *interface_version(void);

/* Dies on failure. */
const PAPI_hw_info_t *describe_hardware(void);

/* Why no hardware event can be counted, or NULL if some can. */
const char *hardware_obstacle(void);

/* Says so, if there is one: within a report for people, or as a notice beside output that scripts read. */
void print_hardware_obstacle(void);
void notice_hardware_obstacle(void);

#ifdef HAVE_JANSSON
json_t *hardware_json(void);

/* A new document that holds what the banner and the obstacle say. */
json_t *banner_json(void);
#endif

#endif
