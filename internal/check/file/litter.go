package file

import (
	"path"
	"strings"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

var (
	litterRule = output.Rule{
		Check: "file", Name: "litter",
		About: "A file or folder that a system, an editor or a tool left behind. It is an error if it can show " +
			"what is not in the release.",
		Remedy: "Delete it (git rm --cached if git tracks it) and add its name to .gitignore.",
	}
	// EnvRule is about secrets, though it knows none of them.
	EnvRule = output.Rule{
		Check: "file", Name: "env-file",
		About:  "A .env file, where keys are kept. Templates such as .env.example pass.",
		Remedy: "Add it to .gitignore (git rm --cached if git tracks it), and publish a .env.example with no values.",
	}
)

// litter returns the finding for a file or folder that does not belong in a release.
func litter(name string, isFolder bool) (output.Finding, bool) {
	base := strings.ToLower(path.Base(name))
	// Files such as conda.env and .envrc are often meant to be shared.
	isDotEnv := base == ".env" || strings.HasPrefix(base, ".env.")
	if !isFolder && isDotEnv && tree.IsEnvFile(base) {
		return EnvRule.Finding(output.Error, name, "", "a file of private settings is in the release"), true
	}
	severity, what := output.Warning, litterFolder(base)
	if !isFolder {
		severity, what = litterFile(base)
	}
	if what == "" {
		return output.Finding{}, false
	}
	return litterRule.Finding(severity, name, "", what), true
}

func litterFolder(base string) string {
	switch base {
	case "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache":
		return "a cache of Python's tools"
	case ".ipynb_checkpoints":
		return "Jupyter's earlier versions of notebooks"
	case "node_modules", ".venv":
		return "installed packages"
	case "__macosx", ".appledouble", ".spotlight-v100", ".fseventsd", ".trashes", "$recycle.bin", ".rproj.user":
		return "a folder that a system or an editor keeps for itself"
	}
	return ""
}

func litterFile(base string) (output.Severity, string) {
	extension := path.Ext(base)
	switch {
	case base == ".ds_store":
		return output.Error, "Finder's record of this folder, which names files that were once in it"
	case base == "thumbs.db" || base == "ehthumbs.db":
		return output.Error, "Explorer's thumbnails, which outlast their pictures"
	case base[0] == '.' && (extension == ".swp" || extension == ".swo"):
		return output.Error, "Vim's swap file, which holds unsaved text and a user name"
	case strings.HasPrefix(base, "~$") || strings.HasPrefix(base, ".~lock.") || strings.HasPrefix(base, ".#"):
		return output.Error, "an editor's lock file, which holds a user name"
	case base == ".rhistory" || base[0] == '.' && strings.HasSuffix(base, "_history"):
		return output.Error, "a history of typed commands"
	case strings.HasPrefix(base, "._") || base == "desktop.ini":
		return output.Warning, "a file that macOS or Windows keeps for itself"
	case isBackup(base):
		return output.Warning, "a backup that an editor or a merge left"
	case extension == ".pyc":
		return output.Warning, "compiled Python"
	case atomicfile.IsTemporary(base):
		return output.Warning, "a temporary file of a pubcheck run that was killed"
	}
	return "", ""
}

func isBackup(base string) bool {
	isEmacsAutosave := len(base) > 2 && base[0] == '#' && strings.HasSuffix(base, "#")
	return isEmacsAutosave || strings.HasSuffix(base, "~") || path.Ext(base) == ".orig" || path.Ext(base) == ".rej"
}
