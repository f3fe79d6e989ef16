package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestCommand(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("these are Linux's link options")
	}
	const archive, exports = " " + timedWaits + " -L/p/lib -lRCCE -pthread -ldl", " -Xlinker --dynamic-list=/p/lib/libRCCE.exports"
	const ours = exports + " -pie -Wl,-Ttext-segment=0x400000" + archive
	listed := filepath.Join(t.TempDir(), "arguments")
	if err := os.WriteFile(listed, []byte("-DA='x y'\n\"-c\" @"+listed+" a\\ b.cpp\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	library := ours + " -lm"
	for _, c := range []struct {
		tools      toolchain
		args, want string
	}{
		{toolchain{}, "a.c -lm -o a", "cc -I/p/include -fPIE a.c -lm -o a" + library},
		{toolchain{}, "", "cc -I/p/include -fPIE" + library},
		{toolchain{}, "-shared a.c", "cc -I/p/include -fPIE -shared a.c -Wl,-z,nodelete" + archive + " -lm"},
		{toolchain{}, "-static a.c", "cc -I/p/include -static a.c" + archive + " -lm"},
		{toolchain{}, "-fno-pie a.c", "cc -I/p/include -fno-pie a.c" + exports + " -no-pie" + archive + " -lm"},
		{toolchain{}, "a.hpp -o a.gch", "c++ -I/p/include -fPIE a.hpp -o a.gch"},
		{toolchain{}, "-x c-header a.inc", "cc -I/p/include -fPIE -x c-header a.inc"},
		{toolchain{}, "a.h a.c", "cc -I/p/include -fPIE a.h a.c" + library},
		{toolchain{}, "--param x=1 -v", "cc -I/p/include -fPIE --param x=1 -v"},
		{toolchain{}, "-Xlinker -E a.c", "cc -I/p/include -fPIE -Xlinker -E a.c" + library},
		{toolchain{}, "--compile a.c", "cc -I/p/include -fPIE --compile a.c"},
		{toolchain{}, "@" + listed, "c++ -I/p/include -fPIE @" + listed},
		{toolchain{}, "-c a.c", "cc -I/p/include -fPIE -c a.c"},
		{toolchain{}, "-MM a.c", "cc -I/p/include -fPIE -MM a.c"},
		{toolchain{}, "-MMD a.c", "cc -I/p/include -fPIE -MMD a.c" + library},
		{toolchain{}, "-v", "cc -I/p/include -fPIE -v"},
		{toolchain{}, "a.c -o a.cpp", "cc -I/p/include -fPIE a.c -o a.cpp" + library},
		{toolchain{}, "a.cpp", "c++ -I/p/include -fPIE a.cpp" + library},
		{toolchain{}, "-x c++ a.c", "c++ -I/p/include -fPIE -x c++ a.c" + library},
		{toolchain{}, "a.cc b.c", "cc -I/p/include -fPIE a.cc b.c" + ours + " " + cxxLibrary() + " -lm"},
		{toolchain{}, "-c -mcpu=pentium -gcc-version=340 -openmp -restrict a.c", "cc -I/p/include -fPIE -c -fopenmp -Drestrict=__restrict a.c"},
		{toolchain{cc: "ccache clang -m64"}, "-c a.c", "ccache clang -m64 -I/p/include -fPIE -c a.c"},
		{toolchain{cc: "clang"}, "-c a.cc", "clang -I/p/include -fPIE -c a.cc"},
		{toolchain{cc: "clang", cxx: "icpc"}, "-c a.cc", "icpc -I/p/include -fPIE -c a.cc"},
		{toolchain{cc: "/p/bin/rccecc -O2"}, "-c a.c", "cc -I/p/include -fPIE -c a.c"},
		{toolchain{alwaysCXX: true}, "-c a.c", "c++ -I/p/include -fPIE -c a.c"},
	} {
		c.tools.prefix = "/p"
		words := slices.DeleteFunc(c.tools.command(strings.Fields(c.args)), func(word string) bool { return strings.Contains(word, "--wrap=free") })
		if got := shellLine(words); got != c.want {
			t.Errorf("%+v %s:\ngot  %s\nwant %s", c.tools, c.args, got, c.want)
		}
	}
}

func TestFreesAreWatchedWhereTheLinkerCan(t *testing.T) {
	for args, want := range map[string][2]bool{
		"a.c": {true, false}, "a.cpp": {true, true}, "a.c b.cc": {true, true}, "-static-libstdc++ a.cpp": {true, false},
		"-static a.cpp": {}, "-c a.cpp": {},
	} {
		line := shellLine(toolchain{}.command(strings.Fields(args)))
		if got := [2]bool{strings.Contains(line, "--wrap=free"), strings.Contains(line, "--wrap=_Zdl")}; runtime.GOOS == "linux" && got != want {
			t.Errorf("%s: got %s", args, line)
		}
	}
}

func TestShellLineQuotes(t *testing.T) {
	if got, want := shellLine([]string{"cc", "-DS=it's $x", ""}), `cc '-DS=it'\''s $x' ''`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
