// Package release knows which version of the engine a program was built with.
package release

import (
	"cmp"
	"runtime/debug"
)

// Module is the engine's Go module.
const Module = "github.com/sametick/sametick"

// stamp is the version in package.json, with a v before it. `make dist` has the linker set it.
var stamp string

// Version is a Go module's version, such as v1.2.3, or empty if the build has none.
func Version() string { return cmp.Or(stamp, ModuleVersion()) }

// ModuleVersion is the one that Go found. Unlike an archive's, it names something in git.
func ModuleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	return versionIn(info)
}

func versionIn(info *debug.BuildInfo) string {
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if built := cmp.Or(module.Replace, module); module.Path == Module && built.Version != "(devel)" {
			return built.Version
		}
	}
	return ""
}
