# papi_record and papi_report beside perf.
RECORD_BENCHMARKS := $(addprefix obj/bench/record/,interrupted used)
BENCHMARKS += $(RECORD_BENCHMARKS)

$(RECORD_BENCHMARKS): %: %.o
	$(LINK) $< -o $@

.PHONY: bench-record
bench-host: $(if $(and $(HAVE_DW),$(HAVE_JANSSON)),bench-record)
bench-record: all $(RECORD_BENCHMARKS) obj/ctests/record/workload
	@$(srcdir)/bench/record/measure
