# What a command that shows metrics links.
METRICS_OBJECTS := $(call objects,$(call sources,utils/metrics/*.c)) obj/embedded/utils/metrics/metrics.txt.o
