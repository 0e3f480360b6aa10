package preset_test

import (
	"maps"
	"math"
	"testing"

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
