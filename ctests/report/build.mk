# papi_report's tests, on the samples of ctests/regions and variants of them that jq makes.
HOST_TESTS += $(patsubst %,$(srcdir)/ctests/report/%.sh,values views runs gate papi_style)
SLOW_TESTS += $(patsubst %,$(srcdir)/ctests/report/%.sh,browser limits)

obj/ctests/fuzz/report: $(filter-out %/main.o %/load.o %/papi_style.o obj/utils/profile/% obj/embedded/utils/profile/%, \
	$(call command_objects,papi_report)) obj/utils/common/escape.o obj/utils/common/json.o
obj/ctests/fuzz/report: EXTRA_LIBS += -ljansson
