package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// goPackage is what go list says of a package.
type goPackage struct {
	Dir, Root  string
	EmbedFiles []string
	Module     *goModule // nil in the standard library
}

type goModule struct {
	Path, Version, Dir string
	Main               bool
}

// linked lists the packages in the command.
func (p platform) linked() (packages []goPackage, err error) {
	listing, err := p.goTool("list", "-deps", "-json=Dir,Root,EmbedFiles,Module", command)
	for decoder := json.NewDecoder(bytes.NewReader(listing)); err == nil && decoder.More(); {
		var next goPackage
		err = decoder.Decode(&next)
		packages = append(packages, next)
	}
	return packages, err
}

// checkEmbedded keeps out what npm leaves behind when an example is run from its folder.
func checkEmbedded(packages []goPackage) error {
	for _, p := range packages {
		for _, name := range p.EmbedFiles {
			if above, _, found := strings.Cut("/"+name, "/node_modules/"); found {
				return fmt.Errorf("%s would be built into the command; remove it", filepath.Join(p.Dir, above, "node_modules"))
			}
		}
	}
	return nil
}

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-][\w-]+)*$`)

// noticesOf joins the licences of Go and of the other modules, which ask to go with every copy.
func noticesOf(packages []goPackage) (notices []byte, err error) {
	folders := map[string]string{}
	for _, p := range packages {
		if p.Module == nil {
			folders["Go"] = p.Root
		} else if !p.Module.Main {
			folders[p.Module.Path+" "+p.Module.Version] = p.Module.Dir
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(folders[owner])
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !noticeName.MatchString(e.Name()) })
		// Some systems' packages of Go keep its licence elsewhere. It is also that of golang.org/x, which is linked.
		if len(entries) == 0 && owner != "Go" {
			return nil, fmt.Errorf("%s has no licence in %s", owner, folders[owner])
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(folders[owner], entry.Name()))
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "==== %s: %s\n\n%s\n", owner, entry.Name(), text)
		}
	}
	return notices, nil
}
