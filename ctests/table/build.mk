# The checker of papi_events.csv (ctests/unit/table.c), and the generator of the tables in docs/presets.md.
obj/ctests/unit/table obj/ctests/unit/table_faults: $(call objects,$(addprefix ctests/table/,cpu_rows.c faults.c))
obj/ctests/sim/table: obj/ctests/table/cpu_rows.o

PRESET_TABLES := obj/ctests/table/preset_tables
TEST_HELPERS += $(PRESET_TABLES)
HOST_TESTS += $(srcdir)/ctests/table/presets_page.sh

$(PRESET_TABLES): %: %.o obj/ctests/table/cpu_rows.o $(LIBRARY_OBJECTS)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

.PHONY: presets-page
presets-page: $(PRESET_TABLES)
	$< <$(srcdir)/docs/presets.md >obj/presets.md
	cp obj/presets.md $(srcdir)/docs/presets.md
