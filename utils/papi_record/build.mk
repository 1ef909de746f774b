papi_record_OBJECTS += $(PROFILE_OBJECTS) obj/utils/profile/write.o obj/src/regions/launch.o obj/utils/metrics/readable.o
papi_record_LIBS += -ldw -lelf
OMITTED_COMMANDS += $(if $(HAVE_DW),,papi_record)
