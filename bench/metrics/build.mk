# It takes minutes, so `make bench` leaves it out.
.PHONY: bench-roofline
bench-roofline: bin/papi_roofline
	@$(srcdir)/bench/metrics/roofline $<
