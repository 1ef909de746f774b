# libsde, which programs link to define events. It does not depend on libpapi, nor libpapi on it.
ifneq ($(filter sde,$(COMPONENTS)),)
SDE_OBJECTS := $(call objects,$(call sources,components/sde/libsde/*.c))
SDE_FILE := libsde.so.1.0
# PAPI's soname is libsde.so, and Debian's libsde.so.1.
SDE_LINKS := libsde.so libsde.so.1
SDE_LIBRARIES := $(if $(SHARED_LIB),lib/$(SDE_FILE)) $(if $(STATIC_LIB),lib/libsde.a)
LIBSDE := $(if $(SHARED_LIB),lib/libsde.so,lib/libsde.a)

all: $(SDE_LIBRARIES) $(if $(SHARED_LIB),$(SDE_LINKS:%=lib/%))
INSTALL_libdir += $(SDE_LIBRARIES)
LINKS_libdir += $(if $(SHARED_LIB),$(SDE_LINKS:%=%:$(SDE_FILE)))

# nodelete: event sets outlive the plug-in that brought it in.
lib/$(SDE_FILE): $(SDE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,libsde.so.1 -Wl,-z,nodelete -Wl,-z,now $^ -pthread -o $@

lib/libsde.so.1: lib/$(SDE_FILE)
	ln -sf $(SDE_FILE) $@

lib/libsde.so: lib/libsde.so.1
	ln -sf $(SDE_FILE) $@

$(SDE_OBJECTS): LATE_CFLAGS := $(if $(findstring -flto,$(CC) $(CFLAGS)),-fno-lto)

# One object, so that a program which uses any call has the table that libpapi looks for, and no inner name.
obj/libsde.o: $(SDE_OBJECTS)
	$(CC) $(filter -m% --target=% --sysroot=%,$(CFLAGS)) -r -nostdlib $^ -o $@
	$(OBJCOPY) --wildcard $(patsubst %,--keep-global-symbol='%',papi_sde_* sde_tool_* _sde_* __*) $@

lib/libsde.a: obj/libsde.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^
endif
