# mk/validation.mk links the same objects into the tests.
VALIDATION_OBJECTS := $(call objects,$(call sources,$(patsubst %,validation_tests/%.c,arena loops_* plans validate verdicts \
	workloads)))
papi_validate_OBJECTS += $(VALIDATION_OBJECTS)
