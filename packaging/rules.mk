# Installing and packaging. The Makefile includes this.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ROOT = $(DESTDIR)$(PREFIX)
MANUAL = README.md LICENSE level/warpbeat-level.h bindings/library/warpbeat.h \
	bindings/npm/README.md bindings/csharp/README.md viewer/data/shapes.json docs examples schemas samples/README.md samples/slipstream.ogg samples/slipstream.mid
DESKTOP_ENTRY := share/applications/warpbeat.desktop
ICON := share/icons/hicolor/scalable/apps/warpbeat.svg

# libwarpbeat is installed where its libraries' sources can be had. WITH_LIBRARY= leaves it out.
WITH_LIBRARY ?= $(or $(wildcard $(THIRD_PARTY)/jansson),$(shell command -v apt-get))

# Installs a built library: its name, its files and its header.
define install_library
	install -m 644 $(2) "$(DESTDIR)$(LIBDIR)"
	ln -sf lib$(1).so.1 "$(DESTDIR)$(LIBDIR)/lib$(1).so"
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' packaging/$(1).pc.in \
		| install -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/$(1).pc"
	install -D -m 644 $(3) "$(ROOT)/include/$(1).h"
endef

.PHONY: install uninstall dist deb test-packages test-systems

$(BUILD)/warpbeat.1: $(BUILD)/warpbeat packaging/make-manual packaging/manual-end.roff
	@packaging/make-manual $< > $@.new && mv $@.new $@

install: all $(if $(WITH_LIBRARY),library) $(BUILD)/warpbeat.1 ## install under PREFIX, or stage under DESTDIR
	install -d "$(ROOT)/bin" "$(ROOT)/share/warpbeat" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install $(PROGRAMS) "$(ROOT)/bin"
	$(call install_library,warpbeat-level,$(LIBRARIES),level/warpbeat-level.h)
ifneq ($(WITH_LIBRARY),)
	$(call install_library,warpbeat,$(EMBEDDING_LIBRARIES),bindings/library/warpbeat.h)
	install -m 644 $(NOTICES) "$(ROOT)/share/warpbeat"
else
	@echo "libwarpbeat is left out. docs/library.md says how to build it."
endif
	install -D -m 644 $(BUILD)/warpbeat.1 "$(ROOT)/share/man/man1/warpbeat.1"
	install -D -m 644 packaging/completion.bash "$(ROOT)/share/bash-completion/completions/warpbeat"
ifneq ($(HAS_VIEWER),)
	sed 's|@PREFIX@|$(PREFIX)|' packaging/warpbeat.desktop.in | install -D -m 644 /dev/stdin "$(ROOT)/$(DESKTOP_ENTRY)"
	install -D -m 644 studio/icon.svg "$(ROOT)/$(ICON)"
endif
	umask 022 && cp -RL --no-preserve=mode --parents $(MANUAL) "$(ROOT)/share/warpbeat"
	@case "$(DESTDIR):$(LIBDIR):$$(id -u)" in :/usr/*:0) ldconfig ;; esac

uninstall: ## remove what install put under PREFIX
	cd "$(ROOT)" && rm -rf share/warpbeat && rm -f bin/warpbeat bin/warpbeat-service bin/warpbeat-view \
		include/warpbeat-level.h include/warpbeat.h share/man/man1/warpbeat.1 share/bash-completion/completions/warpbeat \
		$(DESKTOP_ENTRY) $(ICON)
	cd "$(DESTDIR)$(LIBDIR)" && rm -f $(notdir $(LIBRARIES) $(EMBEDDING_LIBRARIES)) libwarpbeat-level.so libwarpbeat.so \
		pkgconfig/warpbeat-level.pc pkgconfig/warpbeat.pc

dist: ## a source archive of the last commit, in the build folder
	@mkdir -p $(BUILD)
	git archive --prefix=warpbeat-$(VERSION)/ -o $(BUILD)/warpbeat-$(VERSION).tar.gz HEAD

deb: ## a Debian package, in the build folder
	@$(INSTALL_PACKAGES) build viewer package
	@rm -rf $(BUILD)/deb
	@+$(AGAIN) install PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) DESTDIR=$(abspath $(BUILD))/deb/debian/warpbeat
	packaging/make-deb $(BUILD) $(VERSION)

test-packages: ## try a clone, the archive, the .deb and the README's commands in fresh Debian roots; needs root
	@$(INSTALL_PACKAGES) build viewer package
	@+$(AGAIN) deb dist
	tests/packages/check $(BUILD) $(VERSION)

test-systems: ## build and try the last commit on Debian 13, on older libraries and for arm64; needs root
	@$(INSTALL_PACKAGES) build package
	@+$(AGAIN) $(BUILD)/warpbeat dist
	tests/packages/systems $(BUILD) $(VERSION) $(SYSTEMS)
