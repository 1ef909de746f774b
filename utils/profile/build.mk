# Profiles: papi_record links what writes them, and papi_report what reads and shows them.
PROFILE_OBJECTS := $(call objects,$(addprefix utils/profile/,pool.c profile.c notes.c))
PROFILE_REPORT_OBJECTS := $(call objects,$(filter-out %/write.c,$(call sources,utils/profile/*.c))) \
	$(patsubst %,obj/embedded/utils/profile/profile.%.o,css js)

papi_report_OBJECTS += $(PROFILE_REPORT_OBJECTS)
