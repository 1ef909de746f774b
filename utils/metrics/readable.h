/* Numbers for people: `printf("%s", readable_time(nsec).text)`. Nothing but 0 is shown as 0, and NAN is "-". */
#ifndef UTILS_METRICS_READABLE_H
#define UTILS_METRICS_READABLE_H

struct readable {
    char text[48];
};

struct readable readable_exact(long long count);                 /* 12,345,678 */
struct readable readable_count(double count);                    /* 12,345 but 12.3 M */
struct readable readable_time(double nsec);                      /* 850 ns, 1.25 ms, 3,600 s */
struct readable readable_metric(double value, const char *unit); /* 0.00123, 98.5%, 1,234 MFLOP/s */

#endif
