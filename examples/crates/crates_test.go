//go:build !race

// One goroutine plays these matches, so the race detector would only slow them.
package crates_test

import (
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"github.com/sametick/sametick/examples/internal/exampletest"
	"github.com/sametick/sametick/room"
)

const (
	tickHz, jump = 60, 1
	bayX         = 15.5
)

type match struct{ *exampletest.Match }

type shared struct {
	Score  []int `json:"score"`
	EndsAt int   `json:"endsAt"`
}

func open(tb testing.TB, porters int) match {
	return match{exampletest.Open(tb, os.DirFS(".."), "crates/room.ts", porters)}
}

func (m match) shared() (s shared) {
	m.Read(&s)
	return s
}

// nearest is the crate that is nearest to a porter's waist.
func (m match) nearest(porter room.EntityState) (crate room.EntityState, distance float64) {
	distance = math.Inf(1)
	for _, e := range m.Entities() {
		if d := math.Hypot(math.Hypot(float64(e.X-porter.X), float64(e.Y-porter.Y)), float64(e.Z-porter.Z-0.5)); e.Kind == "crate" && d < distance {
			crate, distance = e, d
		}
	}
	return crate, distance
}

func (m match) head(porter int, x, y float32) {
	me, in := m.Find(fmt.Sprint("p", porter)), m.Input(porter)
	yaw := math.Atan2(float64(y-me.Y), float64(x-me.X))
	in.MoveX, in.MoveY, in.Buttons = float32(math.Cos(yaw)), float32(math.Sin(yaw)), 0
}

func riding(porter room.EntityState) bool { return porter.Int("riding") == 1 }

// fetch hops a porter on to a crate, and rides it home. Now and then it leaps aside, in case it is stuck.
func (m match) fetch(porter int) {
	me := m.Find(fmt.Sprint("p", porter))
	crate, distance := m.nearest(me)
	switch {
	case m.Tick()%(8*tickHz) > 7*tickHz+tickHz/2:
		m.head(porter, 0, float32(porter-1)*9)
		m.Input(porter).Buttons = uint32(m.Tick() % 2 * jump)
	case riding(me):
		m.head(porter, bayX*(2*float32(me.Flags)-3), 0)
	default:
		if m.head(porter, crate.X, crate.Y); distance < 3 {
			m.Input(porter).Buttons = jump
		}
	}
}

func TestAPushedCrateScoresOne(t *testing.T) {
	m := open(t, 1)
	// The porter circles a crate until it is behind it, and then walks into it.
	for m.shared().Score[0] == 0 && m.Tick() < 30*tickHz {
		me, crate := m.Find("p0"), m.Find("crate16")
		away := math.Atan2(float64(crate.Y), float64(crate.X+bayX))
		askew := math.Remainder(math.Atan2(float64(me.Y-crate.Y), float64(me.X-crate.X))-away, 2*math.Pi)
		reach, next := 0.0, away+askew-math.Copysign(0.6, askew)
		if math.Abs(askew) > 0.4 {
			reach = 1.6
		}
		m.head(0, crate.X+float32(reach*math.Cos(next)), crate.Y+float32(reach*math.Sin(next)))
		if m.Play(); riding(m.Find("p0")) {
			t.Fatal("the porter is on a crate")
		}
	}
	if s := m.shared(); s.Score[0] != 1 || s.Score[1] != 0 {
		t.Errorf("at tick %d the score is %v", m.Tick(), s.Score)
	}
}

func TestARiddenCrateScoresTwoAndComesBackFromTheSky(t *testing.T) {
	m := open(t, 1)
	m.Wait(tickHz)
	var ridden room.EntityState
	for m.shared().Score[0] == 0 && m.Tick() < 20*tickHz {
		ridden, _ = m.nearest(m.Find("p0"))
		m.fetch(0)
		m.Play()
	}
	if s := m.shared(); s.Score[0] != 2 || s.Score[1] != 0 {
		t.Fatalf("at tick %d the score is %v", m.Tick(), s.Score)
	}
	if back := m.Find(ridden.ID); back.Z != 12 || back.Epoch != ridden.Epoch+1 {
		t.Errorf("the crate is at a height of %v, in its epoch %d", back.Z, back.Epoch)
	}
}

func TestThirtyPointsWinAndStartANewRound(t *testing.T) {
	m := open(t, 4)
	for m.shared().EndsAt == 0 && m.Tick() < 90*tickHz {
		for porter := range 4 {
			m.fetch(porter)
		}
		m.Play()
	}
	if s := m.shared(); max(s.Score[0], s.Score[1]) < 30 || s.EndsAt != m.Tick()+5*tickHz {
		t.Fatalf("at tick %d: %+v", m.Tick(), s)
	}
	if heard, s := m.Wait(5*tickHz+1), m.shared(); heard["$restart"] != 1 || heard["delivered"] > 0 || s.Score[0]+s.Score[1] > 0 || m.Find("p2").Kind != "porter" {
		t.Errorf("after the pause: %v, %+v", heard, s)
	}
}

func TestTheBotsScore(t *testing.T) {
	m := match{exampletest.PlayBots(t, os.DirFS(".."), "crates", 2, 8*time.Second)}
	if s := m.shared(); s.Score[0] == 0 || s.Score[1] == 0 {
		t.Errorf("after eight seconds: %+v", s)
	}
}

// BenchmarkCratesTick is one tick with 40 crates, and four porters who fetch them. Steering them is not timed.
func BenchmarkCratesTick(b *testing.B) {
	m := open(b, 4)
	for b.Loop() {
		b.StopTimer()
		for porter := range 4 {
			m.fetch(porter)
		}
		b.StartTimer()
		m.Play()
	}
}
