# The doctor visits each kind of core, so on the scripted kernel its moves must reach sim.cpu.
obj/ctests/sim/bin/papi_doctor: obj/ctests/machines/affinity.o
obj/ctests/sim/bin/papi_doctor: EXTRA_LIBS += -Wl,--wrap=sched_setaffinity

TEST_HELPERS += obj/ctests/sim/bin/papi_doctor obj/ctests/sim/bin/papi_avail
HOST_TESTS += $(srcdir)/ctests/machines/bundle.sh
