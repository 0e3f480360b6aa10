package cli

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// trace is files that remember which of them were asked for, found or not. A
// change to any other cannot matter to what was built from them. Looking again by
// name needs nothing of the system, and sees a save by rename like any other.
type trace struct {
	files fs.FS
	mu    sync.Mutex
	seen  map[string]fs.FileInfo // nil for one that was missing
	sums  map[string][sha256.Size]byte
}

func newTrace(files fs.FS) *trace {
	return &trace{files: files, seen: map[string]fs.FileInfo{}, sums: map[string][sha256.Size]byte{}}
}

// note comes before the read, so a save during a build counts as a change.
func (t *trace) note(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.seen[name]; !known {
		t.seen[name], _ = fs.Stat(t.files, name)
	}
}

func (t *trace) Open(name string) (fs.File, error) {
	t.note(name)
	return t.files.Open(name)
}

func (t *trace) ReadFile(name string) ([]byte, error) {
	t.note(name)
	text, err := fs.ReadFile(t.files, name)
	if err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.sums[name] = sha256.Sum256(text)
	}
	return text, err
}

func (t *trace) Stat(name string) (fs.FileInfo, error) {
	t.note(name)
	return fs.Stat(t.files, name)
}

func (t *trace) Lstat(name string) (fs.FileInfo, error) {
	t.note(name)
	return fs.Lstat(t.files, name)
}

func (t *trace) ReadLink(name string) (string, error) { return fs.ReadLink(t.files, name) }

// changed says whether a file differs from the last look.
func (t *trace) changed() (changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, before := range t.seen {
		if now, _ := fs.Stat(t.files, name); !alike(before, now) {
			t.seen[name], changed = now, true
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

// digest stands for the files that were read so far, as they were then.
func (t *trace) digest() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return fmt.Sprintf("%x", t.sums)
}
