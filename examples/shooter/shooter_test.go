//go:build !race

// One goroutine plays these matches, so the race detector would only slow them.
package shooter_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/examples/internal/exampletest"
	"github.com/sametick/sametick/internal/workload/maps"
	"github.com/sametick/sametick/sim/collide"
)

const (
	tickHz      = 60
	fire, throw = 8, 16
)

// open plays the module on another map. Even players are team 1, and odd ones team 2.
func open(tb testing.TB, players int, world collide.Spec, spawns [2][]collide.Vec3) *exampletest.Match {
	files := fstest.MapFS{}
	for _, name := range []string{"room.ts", "rules.ts"} {
		source, err := os.ReadFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: source}
	}
	var spots [2][]map[string]float64
	for team := range spawns {
		for _, at := range spawns[team] {
			spots[team] = append(spots[team], map[string]float64{"x": at.X, "y": at.Y, "z": at.Z})
		}
	}
	data, err := json.Marshal([]any{map[string]any{"boxes": world.Boxes, "ramps": append([]collide.Ramp{}, world.Ramps...)}, spots})
	if err != nil {
		tb.Fatal(err)
	}
	files["map.ts"] = &fstest.MapFile{Data: fmt.Appendf(nil, "export const [WORLD, SPAWNS] = %s;", data)}
	return exampletest.Open(tb, files, "room.ts", players)
}

// duel puts team 1 at the origin and team 2 along x, on a floor.
func duel(t *testing.T, players int, apart float64, boxes ...collide.Box) *exampletest.Match {
	world := collide.Spec{Boxes: append(boxes, collide.Box{-4096, -4096, -64, 4096, 4096, 0})}
	return open(t, players, world, [2][]collide.Vec3{{{}}, {{X: apart}}})
}

func TestTheRifleHurtsEnemiesInSightAndHeadsMost(t *testing.T) {
	for name, c := range map[string]struct {
		pitch float32
		boxes []collide.Box
		hp    float32
	}{
		"the head":      {hp: 60},
		"the chest":     {pitch: -0.05, hp: 83},
		"over the head": {pitch: 0.05, hp: 100},
		"a wall":        {boxes: []collide.Box{{200, -64, 0, 201, 64, 128}}, hp: 100},
	} {
		m := duel(t, 3, 400, c.boxes...)
		m.Input(0).Pitch, m.Input(0).Buttons = c.pitch, fire
		shots := m.Wait(8)["shot"]
		if enemy, friend := m.Find("p1").HP, m.Find("p2").HP; shots != 1 || enemy != c.hp || friend != 100 {
			t.Errorf("%s: %d shots left the enemy %v and the teammate %v; want 1, %v and 100", name, shots, enemy, friend, c.hp)
		}
	}
}

func TestTheDeadRespawnUntilATeamWinsAndTheMatchStartsAgain(t *testing.T) {
	m := duel(t, 2, 400)
	m.Input(0).Buttons = fire
	m.Wait(20)
	m.Input(1).MoveY = 1
	if m.Wait(2 * tickHz); m.Find("p1").Kind != "ghost" || m.Find("p1").Y != 0 {
		t.Fatalf("after three shots to the head: %+v", m.Find("p1"))
	}
	m.Input(1).MoveY = 0
	var shared struct {
		Score  []int `json:"score"`
		Winner int   `json:"winner"`
	}
	for shared.Winner == 0 && m.Tick() < 120*tickHz {
		m.Wait(10)
		m.Read(&shared)
	}
	if lives := m.Find("p1").Epoch; fmt.Sprint(shared) != "{[30 0] 1}" || lives != 30 {
		t.Fatalf("the result is %v, after %d lives", shared, lives)
	}
	m.Input(0).Buttons = 0
	m.Wait(6*tickHz + 1)
	if m.Read(&shared); fmt.Sprint(shared) != "{[0 0] 0}" {
		t.Errorf("after the result: %v", shared)
	}
}

func TestAGrenadeBouncesBackOffAWallAndSparesWhoIsBehindIt(t *testing.T) {
	m := duel(t, 2, 40, collide.Box{20, -512, 0, 22, 512, 512})
	m.Input(0).Pitch, m.Input(0).Buttons = -1.3, throw
	blasts := m.Wait(2 * tickHz)["blast"]
	if own, enemy := m.Find("p0").HP, m.Find("p1").HP; blasts != 1 || own == 100 || enemy != 100 || len(m.Entities()) != 2 {
		t.Errorf("%d blasts left the thrower %v, the enemy %v and %d entities", blasts, own, enemy, len(m.Entities()))
	}
}

func TestTheBotsFindAndFightEachOther(t *testing.T) {
	var shared struct {
		Score [2]int `json:"score"`
	}
	exampletest.PlayBots(t, os.DirFS(".."), "shooter", 4, 30*time.Second).Read(&shared)
	if min(shared.Score[0], shared.Score[1]) == 0 {
		t.Errorf("after half a minute the score is %v", shared.Score)
	}
}

// BenchmarkShooterTick is one tick of 64 players among 1,500 boxes and 60 ramps, at 2 sub-steps. Each runs
// about, and fires the rifle and throws grenades as fast as the game allows, with a view 100 ms old.
func BenchmarkShooterTick(b *testing.B) {
	const players = 64
	var spawns [2][]collide.Vec3
	for _, yard := range []int{18, 19, 20, 21, 26, 27, 28, 29, 34, 35, 36, 37} { // well inside the town's open edge
		for team := range spawns {
			spawns[team] = append(spawns[team], maps.Spawn(maps.ShooterYards, yard))
		}
	}
	m, random := open(b, players, maps.Town(maps.ShooterYards), spawns), rand.New(rand.NewPCG(1, 0))
	play := func() {
		tick := m.Tick()
		for i := range players {
			in := m.Input(i)
			if (tick+i)%30 == 0 {
				sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
				in.MoveX, in.MoveY = float32(cos), float32(sin)
			}
			if tick > 5*i { // so that their cooldowns do not end together
				in.Buttons = fire | throw
			}
			in.Yaw = float32((tick+20*i)%314) * 0.02
			in.View.From, in.View.To, in.View.Share = max(0, tick-6), max(0, tick-5), 0.5
		}
		m.Play()
	}
	for range 6 * tickHz {
		play()
	}
	for b.Loop() {
		play()
	}
}
