package main

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a packaged build.
var release string

// version says which code this is: the release, or what Go recorded of the commit.
func version() string {
	if release != "" {
		return "v" + strings.TrimPrefix(release, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "development build"
}
