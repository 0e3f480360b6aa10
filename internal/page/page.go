// Package page turns a game's HTML and TypeScript into what a browser loads. It
// bundles in memory, with the embedded SDK, so Go alone is enough.
//
// A site is the bundles and the public files. No source, and no other file, is
// ever part of it.
package page

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const index = "index.html"

// Options say how to build a site.
type Options struct {
	// Minify also compresses the bundles, for browsers that take gzip.
	Minify bool
	// FirstScript, if set, is the address of a module to run before the page's own.
	FirstScript string
	// Public maps addresses to the files and folders that are served there, with "."
	// for beside the page. If it is nil, the page's own folder is.
	Public map[string]string
	// Private files are not served, even from among those.
	Private []string
	// Module is the room's module. Only a script that imports sametick/rollback may import it, and
	// gets ModuleCode, its bundle, as the default export.
	Module, ModuleCode string
	// Packages is the folder on disk where the search for npm packages starts, if there is one.
	Packages string
	// Server and Game, if set, are where the page connects when it names no urls, and what it asks for when it names no game.
	Server, Game string
}

// Site serves a built page. Its addresses are relative, so it works under any prefix.
type Site struct {
	digest string
	static statics
	built  map[string]builtFile
}

// Build bundles the modules and style sheets that an HTML file among files loads.
// An error names the file and the line.
func Build(files fs.FS, name string, options Options) (*Site, error) {
	d, err := readDocument(files, name)
	if err != nil {
		return nil, err
	}
	built, err := bundle(files, d.entries, options, true)
	if err != nil {
		return nil, err
	}
	built[index] = d.finish(importedStyles(d.entries, built), options.FirstScript)

	s := &Site{static: statics{files: files, private: newFileSet(files, options.Private...), paths: map[string]string{}, folders: map[string]bool{}}, built: map[string]builtFile{}}
	for name, content := range built {
		s.built[name] = newBuiltFile(content, options.Minify && (name == index || loaderOf(name) != api.LoaderFile))
	}
	if options.Public == nil {
		err = s.static.listFolder(".", path.Dir(name))
	}
	for _, address := range slices.Sorted(maps.Keys(options.Public)) {
		err = errors.Join(err, s.static.list(address, options.Public[address]))
	}
	if err != nil {
		return nil, err
	}
	s.digest = s.sum(d.text)
	return s, nil
}

// Digest differs for a site that a browser would see differently, its FirstScript aside.
func (s *Site) Digest() string { return s.digest }

func (s *Site) sum(document []byte) string {
	parts := map[string]string{} // which fmt prints in order
	for address, name := range s.static.paths {
		if info, err := fs.Stat(s.static.files, name); err == nil {
			parts[address] = fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	for name, file := range s.built {
		parts[name] = file.etag
	}
	parts[index] = string(document)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// Withheld are the links and the private files that lie among the public ones.
func (s *Site) Withheld() []string { return s.static.withheld }

// importedStyles are the style sheets that modules import, which no tag loads yet.
func importedStyles(entries []api.EntryPoint, built map[string][]byte) (names []string) {
	for _, entry := range entries {
		if name := entry.OutputPath + ".css"; built[name] != nil && loaderOf(entry.InputPath) != api.LoaderCSS {
			names = append(names, name)
		}
	}
	return names
}

// ServeHTTP answers with a file of the site. Browsers must ask again each time,
// so that a page never outlives the server that it was built for.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = index
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if file, isBuilt := s.built[name]; isBuilt {
		file.serve(w, r, name)
	} else {
		s.static.serve(w, r, name)
	}
}
