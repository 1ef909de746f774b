# On the scripted kernel, the doctor's workloads and its moves between kinds of core are scripted too.
obj/ctests/sim/bin/papi_doctor: obj/ctests/machines/scripted_doctor.o
obj/ctests/sim/bin/papi_doctor: EXTRA_LIBS += -Wl,--wrap=sched_setaffinity,--wrap=run_known_instructions,--wrap=touch_fresh_pages

TEST_HELPERS += obj/ctests/sim/bin/papi_doctor obj/ctests/sim/bin/papi_avail
HOST_TESTS += $(srcdir)/ctests/machines/bundle.sh
