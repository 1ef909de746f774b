# How long papi_report takes to read, and in how much memory.
BENCHMARKS += obj/bench/report/make_reports

obj/bench/report/make_reports: %: %.o
	$(LINK) $< -o $@

.PHONY: bench-report
bench-host: $(if $(HAVE_JANSSON),bench-report)
bench-report: all obj/bench/report/make_reports
	@$(srcdir)/bench/report/measure
