package preset_test

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

func topdown(t *testing.T, params preset.Params) preset.Preset {
	t.Helper()
	p, err := preset.New("topdown", params)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestParametersLeftOutTakeTheirDefaults(t *testing.T) {
	for _, c := range []struct{ given, want preset.Params }{
		{nil, preset.Params{"speed": 6, "arena": 20}},
		{preset.Params{"speed": 0}, preset.Params{"speed": 0, "arena": 20}},
		{preset.Params{"speed": 1000, "arena": 1e6}, preset.Params{"speed": 1000, "arena": 1e6}},
	} {
		if p := topdown(t, c.given); !maps.Equal(p.Params(), c.want) || p.TopSpeed() != c.want["speed"] {
			t.Errorf("%v gives %v and a top speed of %v, want %v", c.given, p.Params(), p.TopSpeed(), c.want)
		}
	}
}

func TestAWrongParameterIsRefusedByName(t *testing.T) {
	for want, params := range map[string]preset.Params{
		`parameter "speed" is -1; it must be from 0 to 1000`:                {"speed": -1},
		`parameter "speed" is 1000.5; it must be from 0 to 1000`:            {"speed": 1000.5},
		`parameter "speed" is NaN; it must be from 0 to 1000`:               {"speed": math.NaN()},
		`parameter "arena" is 0; it must be above 0 and at most 1000000`:    {"arena": 0},
		`parameter "arena" is +Inf; it must be above 0 and at most 1000000`: {"arena": math.Inf(1)},
		`unknown parameter "sped"; did you mean "speed"?`:                   {"sped": 6},
		`unknown parameter "gravity"; choose from speed, arena`:             {"zoom": 1, "gravity": 1},
	} {
		if _, err := preset.New("topdown", params); err == nil || err.Error() != "preset topdown: "+want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnUnknownPresetIsRefusedWithAHint(t *testing.T) {
	const want = `unknown preset "top-down"; did you mean "topdown"?`
	if _, err := preset.New("top-down", nil); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAWrongParameterOfAPresetWithAHullIsRefusedByName(t *testing.T) {
	for want, params := range map[string]preset.Params{
		`firstperson: unknown parameter "jumpHeight"; `:                                         {"jumpHeight": 57},
		`firstperson: parameter "pitchLimit" is 1.6; it must be from 0 to 1.5707963267948966`:   {"pitchLimit": 1.6},
		`firstperson: parameter "duckBit" is 1.5; it must be a whole number from 0 to 16777215`: {"duckBit": 1.5},
		`vehicle: parameter "substeps" is 9; it must be a whole number from 1 to 8`:             {"substeps": 9},
		`vehicle: parameter "turnSpeed" is 0; it must be above 0 and at most 100000`:            {"turnSpeed": 0},
		`vehicle: unknown parameter "accelerate"; did you mean "accel"?`:                        {"accelerate": 1},
	} {
		name, _, _ := strings.Cut(want, ":")
		if _, err := preset.New(name, params); err == nil || !strings.HasPrefix(err.Error(), "preset "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestInPlacesACopyInTheWorldAndWritesItsHash(t *testing.T) {
	world, _ := collide.New(ground())
	for name, hasHull := range map[string]bool{"topdown": false, "firstperson": true, "vehicle": true} {
		bare, _ := preset.New(name, nil)
		placed := bare.In(world)
		if _, ok := placed.Hull(&preset.Body{}); ok != hasHull || placed.UsesWorld() != hasHull {
			t.Errorf("%s: a hull: %v; a world: %v", name, ok, placed.UsesWorld())
		}
		if !hasHull {
			continue
		}
		var falling, standing preset.Body
		bare.Step(&falling, idle, tick60)
		placed.Step(&standing, idle, tick60)
		if falling.Z >= 0 || standing.Z < 0 || placed.Params()["world"] != float64(world.Hash()) ||
			bare.Params()["world"] != float64((*collide.World)(nil).Hash()) {
			t.Errorf("%s: %+v with %v, and %+v with %v", name, falling, bare.Params(), standing, placed.Params())
		}
	}
}
