// Package watch tells `dev` when a file that the game was made from has changed.
package watch

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// Files remember which of them were asked for, found or not. A
// change to any other cannot matter to what was built from them. Looking again by
// name needs nothing of the system, and sees a save by rename like any other.
type Files struct {
	files fs.FS
	mu    sync.Mutex
	seen  map[string]fs.FileInfo // nil for one that was missing
	sums  map[string][sha256.Size]byte
}

// New has seen nothing yet.
func New(files fs.FS) *Files {
	return &Files{files: files, seen: map[string]fs.FileInfo{}, sums: map[string][sha256.Size]byte{}}
}

// Note comes before the read, so a save during a build counts as a change.
func (f *Files) Note(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.seen[name]; !known {
		f.seen[name], _ = fs.Stat(f.files, name)
	}
}

func (f *Files) Open(name string) (fs.File, error) {
	f.Note(name)
	return f.files.Open(name)
}

func (f *Files) ReadFile(name string) ([]byte, error) {
	f.Note(name)
	text, err := fs.ReadFile(f.files, name)
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.sums[name] = sha256.Sum256(text)
	}
	return text, err
}

func (f *Files) Stat(name string) (fs.FileInfo, error) {
	f.Note(name)
	return fs.Stat(f.files, name)
}

func (f *Files) Lstat(name string) (fs.FileInfo, error) {
	f.Note(name)
	return fs.Lstat(f.files, name)
}

func (f *Files) ReadLink(name string) (string, error) { return fs.ReadLink(f.files, name) }

// Changed says whether a file differs from the last look.
func (f *Files) Changed() (changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for name, before := range f.seen {
		if now, _ := fs.Stat(f.files, name); !alike(before, now) {
			f.seen[name], changed = now, true
		}
	}
	return changed
}

func alike(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	// SameFile is false for all that are not on disk.
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b) == os.SameFile(a, a)
}

// Digest stands for the files that were read so far, as they were then.
func (f *Files) Digest() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return fmt.Sprintf("%x", f.sums)
}
