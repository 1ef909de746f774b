/* What the legacy calls share with the rate calls. */
#ifndef API_RATES_H
#define API_RATES_H

enum rate_span { SINCE_LAST_CALL, SINCE_FIRST_CALL };

/* Millions of the event for each second of CPU time since the last call. The times and the count cover the span. */
int rate_in_millions(int code, enum rate_span span, float *real_time, float *process_time, long long *count,
                     float *millions);

#endif
