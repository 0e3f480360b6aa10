package kcc_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sametick/sametick/sim/kcc"
)

// A scene is a story with figures that do not come from the code. The SDK's tests play the same file. Its body starts
// grounded at the origin, its frames count from 1, and both controllers play it unless it says only one.
type scene struct {
	Name, Only           string
	World, Body, Options json.RawMessage
	Frames               []struct {
		Input  json.RawMessage
		Times  int // the events are those of each, and the body is the last's
		Body   map[string]any
		Events *string
		Landed *bool
		Error  string
	}
}

func over[T any](t *testing.T, value T, text json.RawMessage) T {
	t.Helper()
	if text != nil {
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
	}
	return value
}

func flat() *kcc.World {
	return &kcc.World{MinX: -100, MaxX: 100, MaxY: 1000, MinZ: -100, MaxZ: 100}
}

func withJump[T int | float64](t *testing.T, text json.RawMessage) kcc.Tuning[T] {
	o := over(t, struct {
		kcc.Tuning[T]
		Jump struct {
			Impulse                    *T
			CoyoteFrames, BufferFrames *int
		}
	}{}, text)
	o.JumpImpulse, o.CoyoteFrames, o.BufferFrames = o.Jump.Impulse, o.Jump.CoyoteFrames, o.Jump.BufferFrames
	return o.Tuning
}

// refusal is the words that a call panics with.
func refusal(call func()) (words string) {
	defer func() {
		if cause := recover(); cause != nil {
			words = cause.(kcc.Error).Error()
		}
	}()
	call()
	return ""
}

type stepper func(input json.RawMessage, frame int) (body any, events kcc.Events, landed bool)

func playScenes(t *testing.T, mover string, begin func(*testing.T, scene, *kcc.World) stepper) {
	text, err := os.ReadFile("testdata/scenes.json")
	if err != nil {
		t.Fatal(err)
	}
	var seen kcc.Events
	for _, s := range over(t, []scene{}, text) {
		if s.Only != "" && s.Only != mover {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			step, frame := begin(t, s, over(t, flat(), s.World)), 0
			for _, want := range s.Frames {
				var body any
				var events kcc.Events
				var landed bool
				for range max(1, want.Times) {
					frame++
					if got := refusal(func() { body, events, landed = step(want.Input, frame) }); got != want.Error {
						t.Fatalf("frame %d is refused with %q", frame, got)
					}
					if seen |= events; want.Events != nil && events.String() != *want.Events || want.Landed != nil && landed != *want.Landed {
						t.Fatalf("frame %d has the events %q and landed %v: %+v", frame, events, landed, body)
					}
				}
				for name, value := range want.Body {
					got := reflect.ValueOf(body).FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
					number, isNumber := value.(float64)
					if isNumber && math.Abs(got.Convert(reflect.TypeOf(number)).Float()-number) > 1e-12 || !isNumber && got.Interface() != value {
						t.Fatalf("frame %d: %s is not %v: %+v", frame, name, value, body)
					}
				}
			}
		})
	}
	if names := strings.Fields(fmt.Sprint(seen)); len(names) != 13 {
		t.Errorf("the scenes cause %d events, and not thirteen: %v", len(names), names)
	}
}

func TestScenesIn2D(t *testing.T) {
	playScenes(t, "2d", func(t *testing.T, s scene, world *kcc.World) stepper {
		body, tuning := over(t, kcc.Body2D{Grounded: true}, s.Body), withJump[int](t, s.Options)
		return func(input json.RawMessage, frame int) (any, kcc.Events, bool) {
			r := kcc.Step2D(body, over(t, kcc.Input2D{}, input), world, frame, &tuning)
			body = r.Body
			return body, r.Events, r.Landed
		}
	})
}

func TestScenesIn3D(t *testing.T) {
	playScenes(t, "3d", func(t *testing.T, s scene, world *kcc.World) stepper {
		body, options := over(t, kcc.Body3D{Grounded: true}, s.Body), over(t, kcc.Options3D{}, s.Options)
		options.Tuning = withJump[float64](t, s.Options)
		return func(input json.RawMessage, frame int) (any, kcc.Events, bool) {
			options.Frame = frame
			r := kcc.Step3D(body, over(t, kcc.Input3D{}, input), world, options)
			body = r.Body
			return body, r.Events, r.Landed
		}
	})
}
