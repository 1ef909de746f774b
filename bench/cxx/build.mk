# papi.hpp beside the C calls. ctests/cxx/build.mk has the rule for C++.
ifdef CXX
.PHONY: bench-cxx
bench-host: bench-cxx
bench-cxx: obj/bench/cxx/cost
	@echo 'papi.hpp beside the C calls, in nanoseconds'
	@cd obj/bench/cxx && ./cost && rm -rf papi_hl_output

obj/bench/cxx/cost.o: EXTRA_CPPFLAGS += -Wno-missing-field-initializers
obj/bench/cxx/cost: %: %.o $(LIBPAPI)
	$(LINK) $< $(TEST_LIBS) -lstdc++ -o $@
endif
