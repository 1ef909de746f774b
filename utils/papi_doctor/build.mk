# The doctor tries counters as the library does, also where the library has refused them.
papi_doctor_OBJECTS += obj/components/perf_common/trial.o obj/components/perf_common/descriptor.o
