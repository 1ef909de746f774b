/* Only in libpapi.a, which takes in libpfm4's archive. Distributions compile that for programs, in a way that reaches
 * libc's stdout and stderr from no plug-in. So the build points it to these copies instead. */
#include <stdio.h>

FILE *pfm_stdout, *pfm_stderr;

__attribute__((constructor(101))) static void copy_streams(void)
{
    pfm_stdout = stdout;
    pfm_stderr = stderr;
}
