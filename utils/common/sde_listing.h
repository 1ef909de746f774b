/* Having a shared library register its software-defined events, so that they can be listed. */
#ifndef UTILS_COMMON_SDE_LISTING_H
#define UTILS_COMMON_SDE_LISTING_H

/* Loads the file and calls papi_sde_hook_list_events of it and of each library that it needs. The sde component then
 * lists their events. Dies if the file cannot be loaded, and gives a notice if none has the hook. */
void sde_listing_load(const char *file);

#endif
