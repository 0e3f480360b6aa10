package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// buildList marks a folder as a build's, and names the files that are.
const buildList = ".sametick-build.json"

// Write puts the site in a folder, in place of an earlier build, and returns the
// files' paths there. It changes nothing if another file is in the way.
func (s *Site) Write(folder string) ([]string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	out, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	var earlier []string
	if text, err := out.ReadFile(buildList); err == nil {
		_ = json.Unmarshal(text, &earlier) // with a broken list, no file counts as ours
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s.built)), maps.Keys(s.static.paths)))))
	for _, name := range names {
		if _, err := out.Lstat(name); err == nil && !slices.Contains(earlier, name) {
			return nil, fmt.Errorf("%s is not from an earlier build, and would be lost; choose another folder", path.Join(folder, name))
		}
	}
	for _, name := range earlier {
		if err := out.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	list, _ := json.Marshal(names) // they are strings
	err = out.WriteFile(buildList, list, 0o666)
	for _, name := range names {
		if err == nil {
			err = s.writeFile(out, name)
		}
	}
	return names, err
}

func (s *Site) writeFile(out *os.Root, name string) error {
	built, isBuilt := s.built[name]
	var content io.Reader = bytes.NewReader(built.content)
	if !isBuilt {
		source, _, err := s.static.open(name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		defer source.Close()
		content = source
	}
	if err := out.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := out.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
