//go:build !race

// One goroutine plays these matches, so the race detector would only slow them.
package carball_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/sametick/sametick/examples/internal/exampletest"
	"github.com/sametick/sametick/room"
)

const (
	tickHz        = 60
	countdown     = 3 * tickHz
	jump, boost   = 1, 2
	radius, pull  = 90, 650
	length, width = 3500, 2000 // to the back of a goal, and to a side wall
	height        = 1400
)

type match struct {
	*exampletest.Match
	cars int
}

type shared struct {
	Phase   string `json:"phase"`
	Score   []int  `json:"score"`
	Seconds int    `json:"seconds"`
}

func open(tb testing.TB, cars int) match {
	return match{exampletest.Open(tb, os.DirFS(".."), "carball/room.ts", cars), cars}
}

func (m match) shared() (s shared) {
	m.Read(&s)
	return s
}

// ball is the flight that a client would draw now.
func (m match) ball() (at, velocity room.Vec3, inPlay bool) {
	e := m.Find("ball")
	t, g := float64(m.Tick()-e.T0)/tickHz, float64(e.G)
	at, velocity = e.Position().Add(e.Velocity().Scale(t)), e.Velocity()
	at.Z, velocity.Z = at.Z-g*t*t/2, velocity.Z-g*t
	return at, velocity, e.T0 > 0
}

// chase steers each car at the ball.
func (m match) chase(random *rand.Rand) {
	ball, _, _ := m.ball()
	for _, e := range m.Entities() {
		if e.Kind != "car" {
			continue
		}
		turn := math.Remainder(math.Atan2(ball.Y-float64(e.Y), ball.X-float64(e.X))-float64(e.Yaw), 2*math.Pi)
		in := m.Input(int(e.ID[1] - '0'))
		in.MoveX, in.MoveY, in.Buttons = float32(-3*turn)+random.Float32()-0.5, 1, boost
		if random.IntN(100) == 0 {
			in.Buttons |= jump
		}
	}
}

func TestAGoalIsScoredAndAFrozenKickoffFollows(t *testing.T) {
	m := open(t, 1)
	m.Input(0).MoveY = 1
	for goals := 1; goals <= 2; goals++ {
		m.Wait(countdown - 10)
		if car, s := m.Find("p0"), m.shared(); car.X != -1800 || s.Phase != "kickoff" {
			t.Fatalf("before goal %d the car is at %v, in %+v", goals, car.X, s)
		}
		for m.shared().Phase != "goal" && m.Tick() < 1000*goals {
			m.Play()
		}
		if s := m.shared(); fmt.Sprint(s.Score) != fmt.Sprint([]int{goals, 0}) || s.Seconds >= 180 {
			t.Fatalf("goal %d: %+v", goals, s)
		}
		m.Wait(2.5 * tickHz)
	}
}

func TestADrawGoesOnUntilAGoalAndThenTheMatchStartsAgain(t *testing.T) {
	m := open(t, 1)
	m.Wait(countdown + 181*tickHz)
	if s := m.shared(); s.Phase != "play" || s.Seconds != 0 {
		t.Fatalf("at full time: %+v", s)
	}
	m.Input(0).MoveY = 1
	if m.Wait(7 * tickHz); m.shared().Phase != "over" {
		t.Fatalf("after the golden goal: %+v", m.shared())
	}
	if m.Wait(6 * tickHz); fmt.Sprint(m.shared()) != "{kickoff [0 0] 180}" {
		t.Fatalf("after the result: %+v", m.shared())
	}
}

func TestAPadFillsTheTankAndThenRests(t *testing.T) {
	m := open(t, 3) // the third car's way to the ball crosses a pad
	m.Input(2).MoveY = 1
	m.Wait(countdown + tickHz + 20)
	resting := 0
	for _, e := range m.Entities() {
		if e.Kind == "pad" && int(e.Flags) > m.Tick() {
			resting++
		}
	}
	if full, idle := m.Find("p2").Fuel, m.Find("p0").Fuel; full != 1 || idle > 0.5 || resting != 1 {
		t.Errorf("the tanks hold %v and %v, and %d pads rest", full, idle, resting)
	}
}

func TestTheBallStaysInTheHallAndComesToRestAmongParkedCars(t *testing.T) {
	rests := 0
	for seed := range uint64(3) {
		m, random, fastest := open(t, 8), rand.New(rand.NewPCG(seed, 0)), 0.0
		play := func() (energy, speed float64) {
			m.Play()
			at, velocity, inPlay := m.ball()
			speed = velocity.Length()
			if beyond := max(math.Abs(at.X)-length, math.Abs(at.Y)-width, at.Z-height, -at.Z); inPlay && (beyond > 1-radius || speed > 2601) {
				t.Fatalf("seed %d, tick %d: the ball is at %v, at speed %v", seed, m.Tick(), at, speed)
			}
			return at.Z + speed*speed/(2*pull), speed
		}
		for m.Tick() < 25*tickHz {
			m.chase(random)
			_, speed := play()
			fastest = max(fastest, speed)
		}
		for i := range m.cars {
			*m.Input(i) = room.Input{Seq: m.Input(i).Seq}
		}
		m.Wait(5 * tickHz) // the cars coast to a stop
		least, speed := play()
		moving := speed > 0
		for ticks := 0; speed > 0 && m.shared().Phase == "play"; ticks++ {
			var energy float64
			if energy, speed = play(); energy > least+1 || ticks > 30*tickHz {
				t.Fatalf("seed %d: %d ticks after the cars parked, the ball could climb to %v; earlier, to %v", seed, ticks, energy, least)
			}
			least = min(least, energy)
		}
		if moving && m.shared().Phase == "play" {
			rests++
		}
		if fastest < 1500 {
			t.Errorf("seed %d: the cars drove the ball no faster than %v", seed, fastest)
		}
	}
	if rests == 0 {
		t.Error("no match left a ball to roll to rest")
	}
}

func TestTheBotsScore(t *testing.T) {
	m := match{Match: exampletest.PlayBots(t, os.DirFS(".."), "carball", 2, time.Minute)}
	if s := m.shared(); s.Score[0]+s.Score[1] == 0 {
		t.Errorf("after a minute: %+v", s)
	}
}

// BenchmarkCarballTick is one tick of play at 8 sub-steps, with 8 cars that chase the ball.
// Steering them is timed too, and kickoffs are not.
func BenchmarkCarballTick(b *testing.B) {
	m, random := open(b, 8), rand.New(rand.NewPCG(1, 0))
	for b.Loop() {
		if m.shared().Phase != "play" {
			b.StopTimer()
			for m.shared().Phase != "play" {
				m.Play()
			}
			b.StartTimer()
		}
		m.chase(random)
		m.Play()
	}
}
