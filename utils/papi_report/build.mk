ifdef HAVE_JANSSON
papi_report_OBJECTS += obj/utils/metrics/readable.o \
	$(patsubst %,obj/embedded/utils/papi_report/%.o,page.css page_table.js page_charts.js)
INSTALL_bindir += $(srcdir)/utils/papi_report/papi_hl_output_writer.py
else
OMITTED_COMMANDS += papi_report
endif
