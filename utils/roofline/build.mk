# What a command that reads or writes a machine's ceilings links. It needs jansson.
CEILINGS_OBJECTS := obj/utils/roofline/ceilings.o
ifdef HAVE_JANSSON
papi_roofline_OBJECTS += $(CEILINGS_OBJECTS)
papi_report_OBJECTS += $(CEILINGS_OBJECTS)
else
OMITTED_COMMANDS += papi_roofline
endif
