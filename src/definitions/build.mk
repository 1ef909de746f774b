obj/src/definitions/built_in.o: obj/src/definitions/table_index.h
obj/src/definitions/built_in.o: EXTRA_CPPFLAGS += -Iobj/src/definitions

obj/src/definitions/table_index.h: $(srcdir)/papi_events.csv $(srcdir)/tools/index-table
	@mkdir -p $(@D)
	$(srcdir)/tools/index-table $< >$@
