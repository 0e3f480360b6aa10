// Package page turns a game's HTML and TypeScript into what a browser loads. It
// bundles in memory, with the embedded SDK, so Go alone is enough.
//
// A site is the bundles and the static files of the page's folder. No source,
// and nothing outside that folder, is ever part of it.
package page

import (
	"io/fs"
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
}

// Site serves a built page. Its addresses are relative, so it works under any prefix.
type Site struct {
	folder fs.FS
	static map[string]bool
	built  map[string]builtFile
}

// Build bundles the modules and style sheets that an HTML file among files loads.
// An error names the file and the line.
func Build(files fs.FS, name string, options Options) (*Site, error) {
	d, err := readDocument(files, name)
	if err != nil {
		return nil, err
	}
	built, err := bundle(files, d.entries, options.Minify, true)
	if err != nil {
		return nil, err
	}
	built[index] = d.finish(importedStyles(d.entries, built), options.FirstScript)

	s := &Site{static: map[string]bool{}, built: map[string]builtFile{}}
	for name, content := range built {
		s.built[name] = newBuiltFile(content, options.Minify && (name == index || loaderOf(name) != api.LoaderFile))
	}
	if s.folder, err = fs.Sub(files, path.Dir(name)); err != nil {
		return nil, err
	}
	return s, fs.WalkDir(s.folder, ".", s.list)
}

// importedStyles are the style sheets that modules import, which no tag loads yet.
func importedStyles(entries []api.EntryPoint, built map[string][]byte) (names []string) {
	for _, entry := range entries {
		if name := entry.OutputPath + ".css"; built[name] != nil && loaderOf(entry.InputPath) != api.LoaderCSS {
			names = append(names, name)
		}
	}
	return names
}

// list notes a file as static. Requests are looked up among these names and never
// on the disk, where another spelling or a link could reach something else.
func (s *Site) list(name string, entry fs.DirEntry, err error) error {
	if err != nil || name == "." {
		return err
	}
	private := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
	switch {
	case private && entry.IsDir():
		return fs.SkipDir
	case !private && entry.Type().IsRegular() && !isSource(name):
		s.static[name] = true
	}
	return nil
}

func isSource(name string) bool {
	name = strings.ToLower(path.Base(name))
	return name == "go.mod" || name == "go.sum" || slices.Contains([]string{".go", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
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
	switch file, isBuilt := s.built[name]; {
	case isBuilt:
		file.serve(w, r, name)
	case s.static[name]:
		http.ServeFileFS(w, r, s.folder, name)
	default:
		http.NotFound(w, r)
	}
}
