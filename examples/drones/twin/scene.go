// Package twin is the simulation of examples/drones in Go, to the same bits. It shows
// package behavior on a whole game, and serves the benchmarks.
package twin

import (
	"fmt"
	"math"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

// Lengths are in metres, and times in ticks.
const (
	tickHz = 60
	seats  = 4
	// floorEach is the square metres of floor for each drone, however many there are.
	floorEach = 16
	// No drone's home is within the clearing of the middle, on both axes.
	clearing     = 6
	flyingHeight = 1.25
)

var colours = [seats]string{"#4de1ff", "#ffd24d", "#7dff8a", "#c79bff"}

// Options are a room's.
type Options struct {
	// Drones is from 1 to 1,000. The default is 100.
	Drones *int `json:",omitzero"`
	// Seconds is a round's length, from 1 to 3,600. The default is 60.
	Seconds *int `json:",omitzero"`
}

// New returns the game of one room.
var New = behavior.Must(behavior.DefineWith(Scene))

// Scene is a floor, a bench with four figures, the drones and the match.
func Scene(options Options) (behavior.Scene, error) {
	count, err := whole("drones", options.Drones, 100, 1000)
	if err != nil {
		return behavior.Scene{}, err
	}
	seconds, err := whole("seconds", options.Seconds, 60, 3600)
	if err != nil {
		return behavior.Scene{}, err
	}
	edge := max(2*clearing, math.Round(float64(math.Sqrt(float64(count*floorEach))/2)))
	entities := []behavior.Spec{{ID: "match", Kind: "match", Behaviors: []behavior.Use{match.With(matchProps{edge, seconds})}}}
	for player := 1; player <= seats; player++ {
		entities = append(entities, figure(player, edge))
	}
	return behavior.Scene{
		Config: room.Config{
			TickHz: tickHz, MaxPlayers: seats, Sync: room.Rollback, Fields: []room.Field{{Name: "charge"}},
			Preset: room.Preset{Name: "topdown", Params: preset.Params{"speed": 7, "arena": edge, "turnStick": 0}},
		},
		Rigs: map[string]behavior.Rig{"figure": {
			Bones: []behavior.Bone{
				{Name: "chest", Position: room.Vec3{Z: 1.25}},
				{Name: "muzzle", Parent: "chest", Position: room.Vec3{X: 0.7}},
			},
			Clips: map[string]behavior.Clip{"hover": {Duration: 1, Loop: true, Tracks: map[string]behavior.Track{
				"chest": {Position: [][4]float64{{0, 0, 0, 1.125}, {0.5, 0, 0, 1.375}, {1, 0, 0, 1.125}}},
			}}},
		}},
		Prefabs: map[string]behavior.Spec{
			"drone": {Tags: []string{"drone"}, HP: 2, Behaviors: []behavior.Use{drone}},
			"heavy": {Tags: []string{"drone"}, HP: 6, Behaviors: []behavior.Use{drone}},
		},
		Entities: append(entities, swarm(count, edge)...),
		Strings:  map[string]string{countdown: "Get ready", playing: "Wreck the most drones", results: "Until the next round", "again": "Play again"},
		Screens:  screens(),
	}, nil
}

func whole(name string, given *int, usual, most int) (int, error) {
	if given == nil {
		return usual, nil
	}
	if *given < 1 || *given > most {
		return 0, fmt.Errorf("the option %q must be a whole number from 1 to %d", name, most)
	}
	return *given, nil
}

// swarm spreads drones evenly over the floor, by two steps that never repeat a place. Every tenth is a heavy one.
func swarm(count int, edge float64) (drones []behavior.Spec) {
	spread := func(n float64) float64 { return (float64(2*math.Mod(n, 1)) - 1) * edge }
	for step := 1.0; len(drones) < count; step++ {
		home := room.Vec3{X: spread(float64(step * 0.7548776662)), Y: spread(float64(step * 0.569840291)), Z: flyingHeight}
		if math.Abs(home.X) < clearing && math.Abs(home.Y) < clearing {
			continue
		}
		n := len(drones) + 1
		prefab, props := "drone", droneProps{Speed: float64(8+n%5) / 4, Swerve: float64(n%7-3) / 4, Points: 1}
		if n%10 == 0 {
			prefab, props.Speed, props.Points = "heavy", 1.5, 5
		}
		drones = append(drones, behavior.Spec{ID: fmt.Sprint("drone#", n), Prefab: prefab, Position: home, Props: props})
	}
	return drones
}

func figureOf(player int) string { return fmt.Sprint("player#", player) }

func figure(player int, edge float64) behavior.Spec {
	starts := [seats]room.Vec3{{X: -2, Y: -2}, {X: 2, Y: -2}, {X: -2, Y: 2}, {X: 2, Y: 2}}
	return behavior.Spec{
		ID: figureOf(player), Kind: "player", Player: player, Rig: "figure", Clip: "hover",
		Position: room.Vec3{X: float64(2*player - 5), Y: -edge - 2}, HP: hearts, Flags: benched,
		Behaviors: []behavior.Use{pilot.With(pilotProps{Start: starts[player-1]}), blaster},
	}
}

func screens() []behavior.Screen {
	literal := func(id, class string) behavior.Node {
		return behavior.Node{Type: "text", ID: id, Class: class, Data: behavior.NodeData{Literal: true}}
	}
	var rows []behavior.Node
	for i, colour := range colours {
		rows = append(rows, behavior.Node{
			Type: "row", ID: fmt.Sprint("seat", i+1), Class: "seat", Color: colour, Visible: new(false),
			Children: []behavior.Node{literal(fmt.Sprint("name", i+1), "name"), literal(fmt.Sprint("score", i+1), "points")},
		})
	}
	verdict := append([]behavior.Node{literal("winner", "winner")}, rows...)
	return []behavior.Screen{
		{Name: "scores", ClickThrough: true, Root: behavior.Node{Type: "panel", Children: rows}},
		{Name: results, Root: behavior.Node{Type: "panel", Children: append(verdict, behavior.Node{Type: "button", Text: "again", Command: "rematch"})}},
	}
}
