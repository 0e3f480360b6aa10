package room_test

import (
	"fmt"
	"testing"

	"github.com/sametick/sametick/room"
)

func withFields() room.Config {
	config := tenHz()
	config.Fields, config.Inputs = []room.Field{{Name: "mana"}, {Name: "ammo", Type: room.I32}}, []string{"lean", "zoom"}
	return config
}

func TestAddedFieldsStartAtZeroKeepTheirTypeAndCountAsAChange(t *testing.T) {
	s := open(t, withFields(), "a")
	s.do(func(ctx *room.Ctx) {
		body := ctx.Entities.Get("a")
		shows(t, []any{body.Float("mana"), body.Int("ammo")}, "[0 0]")
		body.SetFloat("mana", 0.1)
		body.SetInt("ammo", -999_999_999) // no float32 holds it
	})
	stored := s.entity("a")
	shows(t, []any{len(s.changes()), stored.Float("mana"), stored.Int("ammo")}, "[1 0.1 -999999999]")
	s.do(func(ctx *room.Ctx) { ctx.Entities.Get("a").SetFloat("mana", 0.1) })
	shows(t, len(s.changes()), "0")
	s.do(func(ctx *room.Ctx) {
		ctx.Entities.Remove(ctx.Entities.Get("a"))
	})
	s.do(func(ctx *room.Ctx) { shows(t, ctx.Entities.Spawn("a", room.Fields{}).Int("ammo"), "0") })
}

func TestAnUnknownOrMisusedFieldIsRefusedByName(t *testing.T) {
	s := open(t, withFields(), "a")
	s.do(func(ctx *room.Ctx) {
		body := ctx.Entities.Get("a")
		for says, call := range map[string]func(){
			`unknown field "manna"; did you mean "mana"?`: func() { body.SetFloat("manna", 1) },
			`"mana" is an f32; use Float`:                 func() { body.SetInt("mana", 1) },
			`"ammo" is an i32; use Int`:                   func() { body.Float("ammo") },
			"ammo is 1000000001":                          func() { body.SetInt("ammo", 1e9+1) },
			"an entity that has been spawned":             func() { new(room.Fields).SetInt("ammo", 1) },
		} {
			_ = s.refuses(ctx, says, call)
		}
		body.SetFloat("mana", 3)
	})
	out := s.attempt(func(ctx *room.Ctx) { ctx.Entities.Get("a").SetFloat("mana", inf) })
	stored := s.entity("a")
	if shows(t, []any{len(out.Faults), stored.Float("mana")}, "[1 3]"); len(out.Faults) == 1 {
		failsWith(t, out.Faults[0], "mana is +Inf")
	}
}

func TestAddedAxesAreHeldLikeTheStickAndReadZeroWhileFrozen(t *testing.T) {
	s := open(t, withFields(), "a")
	var read []string
	s.input = func(ctx *room.Ctx, p *room.Player, in room.Input) {
		read = append(read, fmt.Sprint(in.Axis("lean"), in.Axis("zoom"), in.Axes[2], in.MoveX, in.Buttons, in.Yaw))
		failsWith(t, ctx.Try(func() { in.Axis("zooom") }), `did you mean "zoom"?`)
		p.Frozen = in.Count == 2
	}
	given := room.Input{MoveX: 1, Buttons: 2, Yaw: 1, Axes: [8]float32{-7, 0.25, 1}}
	s.play(inputs("a", room.Input{Axes: [8]float32{nan, inf}}, given, given))
	shows(t, read, "[0 0 0 0 0 0 -1 0.25 0 1 2 1 0 0 0 0 0 1]")
	shows(t, s.entity("a").X, "1")
}

func TestABadListOfFieldsOrAxesIsRefusedByName(t *testing.T) {
	for says, config := range map[string]room.Config{
		`"hp" is taken`:           {Fields: []room.Field{{Name: "hp"}}},
		`"mana" is taken`:         {Fields: []room.Field{{Name: "mana"}, {Name: "mana"}}},
		`"moveX" is taken`:        {Inputs: []string{"moveX"}},
		`"__proto__" must be a`:   {Fields: []room.Field{{Name: "__proto__"}}},
		`has the type "f64"`:      {Fields: []room.Field{{Name: "mana", Type: "f64"}}},
		"only an f32 can blend":   {Fields: []room.Field{{Name: "ammo", Type: room.I32, Blend: true}}},
		"has 33 fields":           {Fields: make([]room.Field, 33)},
		"config.Inputs 9 axes":    {Inputs: make([]string, 9)},
		"config.ViewRadius is -1": {ViewRadius: -1},
	} {
		_, err := room.New(&stage{scene{config: config}}, room.Header{})
		failsWith(t, err, says)
	}
}
