package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"pubcheck/internal/data/yaml"
)

// Load reads the pubcheck.yaml at the root of a folder. Without one it returns the zero Config.
func Load(folder fs.FS) (*Config, error) {
	if _, err := fs.Lstat(folder, FileName); errors.Is(err, fs.ErrNotExist) {
		return &Config{}, misnamed(folder)
	}
	// A named pipe would block the open.
	if info, err := fs.Stat(folder, FileName); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", FileName)
	}
	file, err := folder.Open(FileName)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	defer func() { _ = file.Close() }()
	return Read(file, FileName)
}

// misnamed refuses a configuration under a near name, whose rules would otherwise go unused.
func misnamed(folder fs.FS) error {
	entries, _ := fs.ReadDir(folder, ".")
	for _, entry := range entries {
		switch strings.TrimPrefix(strings.ToLower(entry.Name()), ".") {
		case FileName, "pubcheck.yml", FileName + ".txt":
			return fmt.Errorf("%s would not be read; rename it to %s, or name it with --config", entry.Name(), FileName)
		}
	}
	return nil
}

// LoadFile reads a configuration that the user named.
func LoadFile(name string) (*Config, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	defer func() { _ = file.Close() }()
	return Read(file, name)
}

// Read reads a configuration; name stands for it in messages.
func Read(r io.Reader, name string) (*Config, error) {
	config := &Config{Name: name}
	root, err := yaml.Decode(r)
	if err == nil {
		err = bind(root, reflect.ValueOf(config).Elem(), "the configuration")
	}
	if fault := (*yaml.LineError)(nil); errors.As(err, &fault) && fault.Line > 0 {
		return nil, config.Errorf(fault.Line, "%s", fault.Message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return config, nil
}

// Errorf makes an error about a line of the configuration.
func (c *Config) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", c.Name, line, fmt.Errorf(format, args...))
}
