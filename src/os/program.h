/* This process: where its code and data lie, and how much memory it has. */
#ifndef OS_PROGRAM_H
#define OS_PROGRAM_H

#include "papi.h"

void program_executable(PAPI_exe_info_t *info);

/* The libraries loaded now. The caller frees libraries->map. */
int program_libraries(PAPI_shlib_info_t *libraries);

int program_memory(PAPI_dmem_info_t *info);

#endif
