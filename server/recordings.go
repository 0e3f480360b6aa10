package server

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// maxUnwritten is how many bytes of all recordings may wait for the disk.
	maxUnwritten = 64 << 20
	// writeCost is what a write counts for, besides its bytes.
	writeCost = 64
	// diskPatience is how long Close waits for the last of them.
	diskPatience = 5 * time.Second
)

var errDiskBehind = errors.New("the disk has fallen too far behind")

// archive writes every room's recording. It has one goroutine, since each that
// waits on a disk holds a thread. A nil archive records nothing.
type archive struct {
	dir      string
	log      *slog.Logger
	create   func(path string) (io.WriteCloser, error)
	capacity int // bytes
	wake     chan struct{}
	done     chan struct{}

	mu      sync.Mutex
	queue   []write
	waiting int // bytes
	closed  bool
}

// archived is one file. Only the archive's goroutine changes it.
type archived struct {
	path   string
	log    *slog.Logger
	out    io.WriteCloser
	failed chan struct{}
}

type write struct {
	file   *archived
	blocks []byte
	last   bool
}

// newArchive finds out at once whether the folder can be written to. It starts no goroutine.
func newArchive(dir string, log *slog.Logger) (*archive, error) {
	if dir == "" {
		return nil, nil
	}
	var trial *os.File
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		trial, err = os.CreateTemp(dir, ".trial")
	}
	if err == nil {
		err = errors.Join(trial.Close(), os.Remove(trial.Name()))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record in %s: %w; name a folder that this user can write to", dir, err)
	}
	return &archive{dir: filepath.Clean(dir), log: log, create: createNew, capacity: maxUnwritten}, nil
}

// syncedFile is on the disk once it has closed.
type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return errors.Join(f.Sync(), f.File.Close()) }

// createNew keeps the file from other users, since it holds what the backend said of players.
func createNew(path string) (io.WriteCloser, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return syncedFile{file}, nil
}

// put never waits. If there is no space, it ends the file in place of writing to it.
func (a *archive) put(w write) (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil
	}
	if a.wake == nil {
		a.wake, a.done = make(chan struct{}, 1), make(chan struct{})
		go a.run()
	}
	if a.waiting+len(w.blocks)+writeCost > a.capacity {
		w.blocks, w.last, err = nil, true, errDiskBehind
	}
	a.queue, a.waiting = append(a.queue, w), a.waiting+len(w.blocks)+writeCost
	select {
	case a.wake <- struct{}{}:
	default:
	}
	return err
}

func (a *archive) run() {
	defer close(a.done)
	for range a.wake {
		a.mu.Lock()
		batch := a.queue
		a.queue = nil
		a.mu.Unlock()
		for i, w := range batch {
			a.store(w)
			batch[i] = write{}
			a.mu.Lock()
			a.waiting -= len(w.blocks) + writeCost
			a.mu.Unlock()
		}
	}
}

func (a *archive) store(w write) {
	f := w.file
	if f.hasFailed() {
		return
	}
	var err error
	if f.out == nil && len(w.blocks) > 0 {
		f.out, err = a.create(f.path)
	}
	if err == nil && len(w.blocks) > 0 {
		_, err = f.out.Write(w.blocks)
	}
	if f.out != nil && (w.last || err != nil) {
		err = errors.Join(err, f.out.Close())
	}
	if err != nil {
		f.giveUp(err)
		close(f.failed)
	} else if w.last && f.out != nil {
		f.log.Info("recording written", "file", f.path)
	}
}

func (f *archived) giveUp(err error) {
	f.log.Error("the recording stops here, and the room plays on", "file", f.path, "error", err)
}

func (f *archived) hasFailed() bool {
	select {
	case <-f.failed:
		return true
	default:
		return false
	}
}

func (a *archive) close() {
	if a == nil {
		return
	}
	a.mu.Lock()
	a.closed = true
	a.mu.Unlock()
	if a.wake == nil {
		return
	}
	close(a.wake)
	select {
	case <-a.done:
	case <-time.After(diskPatience):
		a.log.Error("the disk does not answer, so the last recordings are cut short", "folder", a.dir)
	}
}
