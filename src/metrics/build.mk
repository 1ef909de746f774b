# The library and the commands each have the metrics, with their built-in definitions.
BUILT_IN_METRICS := obj/embedded/src/metrics/built_in_metrics.txt.o
LIBRARY_OBJECTS += $(BUILT_IN_METRICS)
obj/utils/leaves.a: $(call objects,$(call sources,src/metrics/*.c)) $(BUILT_IN_METRICS)
