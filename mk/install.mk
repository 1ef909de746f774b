# install and uninstall, from the lists INSTALL_folder and LINKS_folder: see mk/common.mk.
pkgdatadir = $(datadir)/tally
completiondir = $(datadir)/bash-completion/completions
pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/PAPI
FOLDERS := bindir libdir includedir pkgdatadir completiondir pkgconfigdir cmakedir

define man_section
FOLDERS += man$1dir
man$1dir = $$(mandir)/man$1
INSTALL_man$1dir += $$(wildcard $(srcdir)/man/man$1/*.$1)
LINKS_man$1dir = $$(shell $(srcdir)/tools/man-links $$(INSTALL_man$1dir))
endef
$(foreach section,1 3 5 7,$(eval $(call man_section,$(section))))

INSTALL_pkgconfigdir += obj/papi.pc
LINKS_pkgconfigdir += $(patsubst %,papi-%.pc:papi.pc,7.2 $(INTERFACE_VERSION))
INSTALL_cmakedir += obj/PAPIConfig.cmake obj/PAPIConfigVersion.cmake

# With the run path, a program neither needs LD_LIBRARY_PATH nor loads a PAPI of the system's by mistake.
PUBLIC_LIBS = $(if $(SHARED_LIB),$(if $(USE_RPATH),$(PC_RPATH) )-lpapi,-lpapi $(LIBRARY_LIBS))
PC_RPATH := -Wl,-rpath,$${libdir}
TEMPLATE_VALUES := prefix libdir includedir VERSION INTERFACE_VERSION SONAME PUBLIC_LIBS LIBRARY_LIBS

# Made anew each time, since `make install prefix=DIR` changes them.
$(INSTALL_pkgconfigdir) $(INSTALL_cmakedir): obj/%: $(srcdir)/packaging/%.in all
	@rm -f $@
	@sed $(foreach name,$(TEMPLATE_VALUES),-e 's|@$(name)@|$($(name))|g') $< >$@

destination = "$(DESTDIR)$($1)"
link_name = $(firstword $(subst :, ,$1))
link_target = $(lastword $(subst :, ,$1))

.PHONY: install uninstall $(FOLDERS:%=install-%) $(FOLDERS:%=uninstall-%)
USED_FOLDERS := $(foreach folder,$(FOLDERS),$(if $(strip $(INSTALL_$(folder))),$(folder)))
install: $(USED_FOLDERS:%=install-%)
uninstall: $(USED_FOLDERS:%=uninstall-%)

.SECONDEXPANSION:
$(FOLDERS:%=install-%): install-%: all $$(INSTALL_$$*)
	umask 022 && mkdir -p $(call destination,$*)
	install -m $(if $(filter bindir,$*),755,644) $(INSTALL_$*) $(call destination,$*)
	@cd $(call destination,$*) $(foreach link,$(LINKS_$*),&& ln -sf $(call link_target,$(link)) $(call link_name,$(link)))

$(FOLDERS:%=uninstall-%): uninstall-%:
	[ ! -d $(call destination,$*) ] || { cd $(call destination,$*) && \
		rm -f $(notdir $(INSTALL_$*)) $(foreach link,$(LINKS_$*),$(call link_name,$(link))); }
