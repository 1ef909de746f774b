papi_report_OBJECTS += $(METRICS_OBJECTS) obj/embedded/utils/papi_report/page.css.o obj/embedded/utils/papi_report/page.js.o
OMITTED_COMMANDS += $(if $(HAVE_JANSSON),,papi_report)
