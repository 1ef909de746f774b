# install and uninstall, from the lists INSTALL_folder and LINKS_folder: see mk/common.mk.
pkgdatadir = $(datadir)/tally
completiondir = $(datadir)/bash-completion/completions
FOLDERS := bindir libdir includedir pkgdatadir completiondir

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
