/* What a reader of a profile must be told: lost samples, throttling, missing ranks and the like. */
#ifndef UTILS_PROFILE_NOTES_H
#define UTILS_PROFILE_NOTES_H

#include "arch/arch.h"
#include "utils/profile/profile.h"

/* To be freed. */
char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);

void profile_note(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds the notes that follow from the profile's figures. They are not stored, since a merge changes them. */
void profile_review(struct profile *profile);

const char *profile_note_text(const struct profile *profile, uint32_t number);

/* On standard error. */
void profile_print_notes(const struct profile *profile);

#endif
