/* The library's life cycle. All but the queries need the lock. */
#ifndef CORE_LIBRARY_H
#define CORE_LIBRARY_H

/* Adds level, a PAPI_*_INITED bit, and starts the library if it is not running. */
int library_start(int level);

/* Ends by releasing the lock for a while. */
void library_stop(void);

int library_level(void);
unsigned library_generation(void);

/* PAPI_OK, or PAPI_ENOINIT. */
int library_check_started(void);

#endif
