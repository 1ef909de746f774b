# A read of each component, beside PAPI's where the peer was built with it.
.PHONY: bench-components
bench-host: bench-components
bench-components: all obj/bench/components/read $(TEST_HELPERS)
	@rm -f obj/bench/components/peer
	@[ -z '$(PEER)' ] || $(LINK) -I$(PEER)/include -I$(srcdir) $(srcdir)/bench/components/read.c \
		-o obj/bench/components/peer -L$(PEER)/lib $(call rpath,$(PEER)/lib) -lpapi -ldl
	@echo 'A read of one event of each component, in nanoseconds'
	@$(srcdir)/bench/components/measure | $(srcdir)/bench/table

obj/bench/components/read: %: %.o $(LIBPAPI)
	$(LINK) $< $(TEST_LIBS) -o $@
