ifdef HAVE_JANSSON
papi_report_OBJECTS += obj/utils/metrics/readable.o \
	$(patsubst %,obj/embedded/utils/papi_report/%.o,page.css page_table.js page_charts.js)

all: bin/papi_hl_output_writer.py
INSTALL_bindir += bin/papi_hl_output_writer.py
bin/papi_hl_output_writer.py: $(srcdir)/utils/papi_report/papi_hl_output_writer.py
	@mkdir -p $(@D)
	install -m 755 $< $@
else
OMITTED_COMMANDS += papi_report
endif
