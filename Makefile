GO ?= go

.PHONY: test bench
# Needs Go and a C compiler. .ci/run adds TESTFLAGS="-tags full" for the tests that need more.
test:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && $(MAKE) -s install DESTDIR= PREFIX="$$dir" && \
		GORCCE_TEST_PREFIX="$$dir" $(GO) test $(TESTFLAGS) ./...

bench:
	$(GO) run ./bench/compare $(BENCHFLAGS)

include c/install.mk
include cmd/install.mk
