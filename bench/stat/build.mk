# papi_stat beside perf stat.
.PHONY: bench-stat
bench-host: bench-stat
bench-stat: all obj/ctests/papi_stat/workload
	@$(srcdir)/bench/stat/measure
	@$(srcdir)/bench/stat/nginx
