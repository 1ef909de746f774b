/* Any text as a metric file, and as a report's stored definitions. What is stored must open again. */
#include <stdint.h>
#include <stdlib.h>

#include "metrics/metrics.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *refuse_absent(void *context, const char *event)
{
    (void)context;
    return strstr(event, "absent") ? "it is absent" : NULL;
}

static void evaluate_all(struct metrics *metrics)
{
    static const char *const names[] = {"a", "b", "cycles:k", "page-faults", NULL, "cpu_atom/r3c/"};
    static const struct metric_input inputs[6] = {{1e18, QUALITY_EXACT}, {-3, QUALITY_ESTIMATE}};
    const struct metric *bound;
    int count = metrics_bind(metrics, names, 6, &bound);
    struct metric_result *results = calloc((size_t)count + 1, sizeof *results);
    char verdict[256];

    for (int i = 0; i < count; i++)
        results[i] = metric_evaluate(&bound[i], inputs, 1);
    metrics_verdict(bound, results, count, verdict, sizeof verdict);
    free(results);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *stored;
    struct metrics *metrics;

    if (metrics_open_stored(text, &metrics) == PAPI_OK)
        evaluate_all(metrics);
    metrics_close(metrics);
    free(text);

    if (metrics_open_stored("# machine GenuineIntel, 6 151 cpu_core -, 6 151 cpu_atom -\nlet smt_on = 1", &metrics) !=
        PAPI_OK)
        abort();
    metrics_ask_with(metrics, refuse_absent, NULL);
    metrics_load_text(metrics, (const char *)data, size, "file");
    metrics_want(metrics, "g,m", PREFER_GROUP);
    metrics_want_loaded(metrics);
    if (metrics_store(metrics, &stored) != PAPI_OK)
        abort();
    evaluate_all(metrics);
    metrics_close(metrics);
    if (metrics_open_stored(stored, &metrics) != PAPI_OK)
        abort();
    metrics_close(metrics);
    free(stored);
    return 0;
}
