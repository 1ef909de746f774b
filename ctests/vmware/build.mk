# The vmware component against a stand-in for VMware's library, in today's form and in that of the old SDK.
ifneq ($(filter vmware,$(COMPONENTS)),)
STAND_INS := $(addprefix obj/ctests/vmware/,libguestlib.so.0 libvmGuestLib.so)
TEST_HELPERS += $(STAND_INS)
HOST_TESTS += obj/ctests/vmware/component $(srcdir)/ctests/vmware/declarations.sh

$(STAND_INS): $(addprefix $(srcdir)/,ctests/vmware/stand_in.c ctests/vmware/stand_in.h components/vmware/guestlib.h)
	@mkdir -p $(@D)
	$(LINK) $(C_OPTIONS) $(if $(findstring libvm,$(@F)),-DOLD_SDK) -fPIC -shared -Wl,-soname,$(@F) $< -o $@

obj/ctests/vmware/component: EXTRA_LIBS += -Wl,--wrap=pseudo_counters_work -Wl,--wrap=pseudo_counter
obj/ctests/vmware/component: obj/ctests/vmware/component.o $(TEST_SUPPORT) $(SCRIPTED_LIBRARY)
	$(LINK_INNER)
endif
