# Installing and packaging. The Makefile includes this.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*WB_VERSION "\(.*\)"/\1/p' base/version.h)
ROOT = $(DESTDIR)$(PREFIX)
MANUAL = README.md LICENSE level/warpbeat-level.h viewer/data/shapes.json docs examples schemas samples/README.md samples/slipstream.ogg samples/slipstream.mid

.PHONY: install uninstall dist deb test-packages test-systems

$(BUILD)/warpbeat.1: $(BUILD)/warpbeat packaging/make-manual packaging/manual-end.roff
	@packaging/make-manual $< > $@.new && mv $@.new $@

install: all $(BUILD)/warpbeat.1 ## install under PREFIX, or stage under DESTDIR
	install -d "$(ROOT)/bin" "$(ROOT)/share/warpbeat" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install $(PROGRAMS) "$(ROOT)/bin"
	install -m 644 $(LIBRARIES) "$(DESTDIR)$(LIBDIR)"
	ln -sf libwarpbeat-level.so.1 "$(DESTDIR)$(LIBDIR)/libwarpbeat-level.so"
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' packaging/warpbeat-level.pc.in \
		| install -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/warpbeat-level.pc"
	install -D -m 644 level/warpbeat-level.h "$(ROOT)/include/warpbeat-level.h"
	install -D -m 644 $(BUILD)/warpbeat.1 "$(ROOT)/share/man/man1/warpbeat.1"
	install -D -m 644 packaging/completion.bash "$(ROOT)/share/bash-completion/completions/warpbeat"
	umask 022 && cp -RL --no-preserve=mode --parents $(MANUAL) "$(ROOT)/share/warpbeat"
	@case "$(DESTDIR):$(LIBDIR):$$(id -u)" in :/usr/*:0) ldconfig ;; esac

uninstall: ## remove what install put under PREFIX
	cd "$(ROOT)" && rm -rf share/warpbeat && rm -f bin/warpbeat bin/warpbeat-service bin/warpbeat-view \
		include/warpbeat-level.h share/man/man1/warpbeat.1 share/bash-completion/completions/warpbeat
	cd "$(DESTDIR)$(LIBDIR)" && rm -f $(notdir $(LIBRARIES)) libwarpbeat-level.so pkgconfig/warpbeat-level.pc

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
