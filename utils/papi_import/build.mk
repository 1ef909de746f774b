ifndef HAVE_JANSSON
OMITTED_COMMANDS += papi_import
endif
