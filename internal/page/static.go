package page

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
)

// statics are the files that are served as they are. Requests are looked up among
// their addresses and never on the disk, where another spelling could reach something else.
type statics struct {
	files    fs.FS
	private  fileSet
	paths    map[string]string // by address
	withheld []string
	// folders are those that were entered, none of them by a link.
	folders map[string]bool
}

// list notes a file, or all of a folder's, at an address. It follows no link.
func (s *statics) list(address, name string) error {
	info, err := fs.Lstat(s.files, name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		s.folders[name] = true
		return s.listFolder(address, name)
	case isSource(name) || isTooling(name):
	case !info.Mode().IsRegular() || s.private.has(name):
		s.withheld = append(s.withheld, name)
	default:
		s.paths[address] = name
	}
	return nil
}

func (s *statics) listFolder(address, folder string) error {
	entries, err := fs.ReadDir(s.files, folder)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == buildList }) {
		return nil // or each build would hold the one before
	}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !strings.HasPrefix(name, ".") && name != "node_modules" {
			err = s.list(path.Join(address, name), path.Join(folder, name))
		}
	}
	return err
}

func isSource(name string) bool {
	name = strings.ToLower(path.Base(name))
	return name == "go.mod" || name == "go.sum" || slices.Contains([]string{".go", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name))
}

// isTooling knows a project's own file, and those in which compilers and editors keep a copy of a source.
func isTooling(name string) bool {
	name = strings.ToLower(path.Base(name))
	if name == "sametick.json" || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") {
		return true
	}
	parts := strings.Split(name, ".") // as in room.ts.bak and room.js.map
	return len(parts) > 2 && slices.Contains([]string{"go", "ts", "tsx", "mts", "cts", "js", "mjs", "cjs"}, parts[len(parts)-2]) &&
		!slices.Contains([]string{"wasm", "mem", "js", "json", "css", "png"}, parts[len(parts)-1])
}

// open refuses a file if it, or a folder on its way, has become a link since it was listed.
func (s *statics) open(address string) (fs.File, fs.FileInfo, error) {
	name, listed := s.paths[address]
	if !listed {
		return nil, nil, fs.ErrNotExist
	}
	for folder := path.Dir(name); s.folders[folder] && folder != path.Dir(folder); folder = path.Dir(folder) {
		if info, err := fs.Lstat(s.files, folder); err != nil || !info.IsDir() {
			return nil, nil, fs.ErrNotExist
		}
	}
	info, err := fs.Lstat(s.files, name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	file, err := s.files.Open(name)
	return file, info, err
}

func (s *statics) serve(w http.ResponseWriter, r *http.Request, address string) {
	file, info, err := s.open(address)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()
	if content, ok := file.(io.ReadSeeker); ok {
		http.ServeContent(w, r, address, info.ModTime(), content)
	} else {
		http.Error(w, "the game's Files cannot seek", http.StatusInternalServerError)
	}
}

// fileSet knows its files under any name: another case, or a link of either kind.
type fileSet struct {
	files fs.FS
	infos map[string]fs.FileInfo
}

func newFileSet(files fs.FS, names ...string) fileSet {
	set := fileSet{files, map[string]fs.FileInfo{}}
	for _, name := range names {
		if info, err := fs.Stat(files, name); err == nil {
			set.infos[name] = info
		}
	}
	return set
}

func (s fileSet) has(name string) bool {
	info, err := fs.Stat(s.files, name)
	for member, known := range s.infos {
		if member == name || err == nil && os.SameFile(known, info) {
			return true
		}
	}
	return false
}
