# What the regions' report costs to write.
.PHONY: bench-regions
bench-host: bench-regions
bench-regions: all obj/bench/regions/writing
	@$(srcdir)/bench/regions/measure

obj/bench/regions/writing: %: %.o $(LIBPAPI)
	$(LINK) $< $(TEST_LIBS) -o $@
