package source

import (
	"path"
	"slices"
	"strings"
)

func segments(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '/' || r == '!' })
}

// IsInstalled reports whether a path lies among other people's packages.
func IsInstalled(name string) bool { return slices.Contains(segments(name), "node_modules") }

// IsData reports whether a path may hold data, and not the configuration of a tool, which often has comments.
func IsData(name string) bool {
	if isHidden(name) || IsInstalled(name) {
		return false
	}
	base := strings.ToLower(path.Base(name))
	base = base[strings.LastIndexByte(base, '!')+1:]
	switch strings.TrimSuffix(base, ".json") {
	case "api-extractor", "biome", "cspell", "deno", "devcontainer", "dprint", "jsconfig", "language-configuration",
		"launchsettings", "nx", "package", "package-lock", "pyrightconfig", "renovate", "rush", "tslint", "turbo",
		"typedoc", "wrangler":
		return false
	}
	return !strings.HasPrefix(base, "tsconfig") && !strings.HasPrefix(base, "appsettings.")
}

// IsFixture reports whether a path lies where tests keep their inputs, some of them broken on purpose.
func IsFixture(name string) bool {
	return slices.ContainsFunc(segments(path.Dir(name)), func(folder string) bool {
		return folder == "testdata" || folder == "fixtures" || folder == "__fixtures__"
	}) || strings.Contains("/"+name, "/src/test/resources/") // Maven's place for them
}
