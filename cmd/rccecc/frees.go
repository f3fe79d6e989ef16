package main

import (
	"runtime"
	"slices"
)

// watchFrees returns the options that let the virtual clock see what a program frees,
// through c/ue/extra/wrap.c. In a static library the wrappers could come too late.
func watchFrees(j job, args []string, cxx bool) []string {
	if runtime.GOOS != "linux" || j.static {
		return nil
	}
	wrapped := "-Wl,--wrap=free,--wrap=realloc,--wrap=munmap"
	if cxx && !slices.Contains(args, "-static-libstdc++") {
		wrapped += ",--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm" // operator delete
	}
	return []string{wrapped}
}
