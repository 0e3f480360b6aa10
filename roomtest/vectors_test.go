package roomtest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/sim/collide"
)

// vectorVerdict keeps what Vectors fails a test with.
type vectorVerdict struct {
	*testing.T
	failure string
}

func (v *vectorVerdict) Fatalf(format string, args ...any) { v.failure = fmt.Sprintf(format, args...) }

func climbVectors(t *testing.T, path string, step func(*room.Fields, room.Input, float64, *collide.World), bodies ...room.Fields) (failure string) {
	t.Helper()
	v := &vectorVerdict{T: t}
	config := room.Config{TickHz: 16, Preset: room.Preset{Name: "topdown"}, Fields: []room.Field{{Name: "rungs", Type: room.I32}}, Inputs: []string{"grip"}}
	roomtest.Vectors(v, path, config, step, bodies...)
	return v.failure
}

func climbRung(body *room.Fields, _ room.Input, dt float64, _ *collide.World) {
	body.Z += float32(dt)
	body.SetInt("rungs", body.Int("rungs")-1)
}

func vectorsAt(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestVectorsAreWrittenOnceAndThenHoldTheStepToTheBit(t *testing.T) {
	t.Setenv("SAMETICK_UPDATE_VECTORS", "")
	path := filepath.Join(t.TempDir(), "testdata", "climb.json")
	if failure := climbVectors(t, path, climbRung); failure != "" {
		t.Fatal(failure)
	}
	written := bytes.ReplaceAll(vectorsAt(t, path), []byte("\n"), []byte("\r\n"))
	if err := os.WriteFile(path, written, 0o600); err != nil {
		t.Fatal(err)
	}
	if failure := climbVectors(t, path, climbRung); failure != "" {
		t.Errorf("the same step, with other line ends in the file: %s", failure)
	}
	planted := func(body *room.Fields, in room.Input, dt float64, _ *collide.World) {
		if climbRung(body, in, dt, nil); in.Count == 100 {
			body.Z = math.Nextafter32(body.Z, 0)
		}
	}
	if failure := climbVectors(t, path, planted); !strings.Contains(failure, "climb.json is out of date") || !strings.Contains(failure, "SAMETICK_UPDATE_VECTORS=1") {
		t.Errorf("a step that is one bit out gave %q", failure)
	}
	if !bytes.Equal(vectorsAt(t, path), written) {
		t.Error("a failing check wrote the file")
	}
	t.Setenv("SAMETICK_UPDATE_VECTORS", "1")
	refreshing := climbVectors(t, path, planted)
	t.Setenv("SAMETICK_UPDATE_VECTORS", "")
	if after := climbVectors(t, path, planted); refreshing != "" || after != "" {
		t.Errorf("refreshing gave %q, and the next check %q", refreshing, after)
	}
}

func TestVectorsHaveEachChangeAsBits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "climb.json")
	climbVectors(t, path, climbRung, room.Fields{Z: 2})
	var file struct {
		Runs []struct {
			Name  string
			Steps [][2]map[string]any
		}
	}
	if err := json.Unmarshal(vectorsAt(t, path), &file); err != nil {
		t.Fatal(err)
	}
	// 1/16, and 2 + 1/16.
	want := map[string]string{"button 1, from a blank body": "3d800000", "button 1, from given body 1": "40040000"}
	for _, run := range file.Runs {
		if body := run.Steps[0][1]; body["z"] == want[run.Name] && body["rungs"] == -1.0 && body["hp"] == nil {
			delete(want, run.Name)
		}
	}
	if len(want) > 0 {
		t.Errorf("no run starts as these should: %v", want)
	}
}

func TestVectorsWorkEveryControlAfterThePreset(t *testing.T) {
	var last, pressed, held, released uint32
	grips := map[float32]bool{}
	climbVectors(t, filepath.Join(t.TempDir(), "climb.json"), func(body *room.Fields, in room.Input, _ float64, _ *collide.World) {
		if body.Yaw != in.Yaw {
			t.Fatal("the step ran before topdown had turned the body")
		}
		if in.Count == 1 {
			last = 0
		}
		pressed, held, released, last = pressed|in.Buttons&^last, held|in.Buttons&last, released|last&^in.Buttons, in.Buttons
		grips[in.Axis("grip")] = true
	})
	if all := pressed & held & released; all != 1<<24-1 {
		t.Errorf("only the buttons %024b were pressed, held and released", all)
	}
	if !grips[-1] || !grips[0] || !grips[1] || len(grips) < 20 {
		t.Errorf("the axis took only the values %v", grips)
	}
}

func TestAStepThatFaultsWritesNoVectors(t *testing.T) {
	path := filepath.Join(t.TempDir(), "climb.json")
	failure := climbVectors(t, path, func(body *room.Fields, in room.Input, _ float64, _ *collide.World) {
		if in.Held(2) {
			body.Z = float32(math.NaN())
		}
	})
	if _, err := os.Stat(path); err == nil || !strings.Contains(failure, `run "button 2, from a blank body": input 1`) || !strings.Contains(failure, "z is NaN") {
		t.Errorf("the failure is %q, and the file's state %v", failure, err)
	}
}
