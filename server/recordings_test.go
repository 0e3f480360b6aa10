package server

import (
	"bytes"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/room"
)

type idleGame struct{ Ticks int }

func (*idleGame) Config() room.Config { return room.Config{TickHz: 10} }
func (g *idleGame) Step(*room.Ctx)    { g.Ticks++ }

// mockDisk waits until it is ready, and then takes so many bytes.
type mockDisk struct {
	bytes.Buffer
	ready  chan struct{}
	space  int
	closed int
}

func (d *mockDisk) Write(p []byte) (int, error) {
	<-d.ready
	n, _ := d.Buffer.Write(p[:min(len(p), d.space-d.Len())])
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func (d *mockDisk) Close() error { d.closed++; return nil }

// recordOnto steps a recorded room for 100 seconds, before the disk has taken one byte.
func recordOnto(t *testing.T, disk *mockDisk, capacity int) (rec *recording.Recording, log string) {
	var lines bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&lines, nil))
	a := &archive{log: logger, capacity: capacity, create: func(string) (io.WriteCloser, error) { return disk, nil }}
	r := &hosted{server: &Server{archive: a}, game: &offer{Game: Game{Name: "idle", New: func() room.Game { return &idleGame{} }}}, log: logger}
	m, err := r.recorded().newMatch(r, room.Header{ID: "id"})
	if err != nil {
		t.Fatal(err)
	}
	disk.ready = make(chan struct{})
	for range 1000 {
		m.Begin(0)
		m.Step()
		m.Finish(0)
	}
	a.mu.Lock()
	if a.waiting > capacity+writeCost || m.Room().Tick() != 1000 {
		t.Errorf("%d bytes wait, of %d, at tick %d", a.waiting, capacity, m.Room().Tick())
	}
	a.mu.Unlock()
	close(disk.ready)
	r.recorder.end()
	a.close()
	if rec, err = recording.Parse(disk.Bytes()); err != nil || rec.Damage != nil || disk.closed != 1 {
		t.Fatalf("the file gave %+v, %v, and was closed %d times", rec, err, disk.closed)
	}
	return rec, lines.String()
}

func TestADiskThatStallsHoldsNoTickUpAndLosesNothing(t *testing.T) {
	if rec, log := recordOnto(t, &mockDisk{space: 1 << 20}, maxUnwritten); rec.Ticks != 1000 || !rec.Whole || strings.Contains(log, "ERROR") {
		t.Errorf("got %+v\n%s", rec, log)
	}
}

func TestAFullOrHopelessDiskCutsTheRecordingAndIsLoggedOnce(t *testing.T) {
	for cause, limits := range map[string][2]int{syscall.ENOSPC.Error(): {1000, maxUnwritten}, "too far behind": {1 << 20, 2000}} {
		rec, log := recordOnto(t, &mockDisk{space: limits[0]}, limits[1])
		if rec.Whole || rec.Ticks == 0 || rec.Ticks == 1000 || strings.Count(log, "the room plays on") != 1 || !strings.Contains(log, cause) {
			t.Errorf("%s: got %+v\n%s", cause, rec, log)
		}
	}
}

func TestARecordingNeverReplacesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "taken")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := createNew(path)
	if kept, _ := os.ReadFile(path); !os.IsExist(err) || string(kept) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestARecordingsNameIsSafeWhateverTheGameIsCalled(t *testing.T) {
	got := recordingName(time.Unix(1e9, 0), `../Café: a\b`+strings.Repeat("x", 300), "room")
	if want := "20010909T014640Z-___caf___a_b" + strings.Repeat("x", 28) + "-room.strec"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
