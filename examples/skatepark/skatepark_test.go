package skatepark

import (
	"math"
	"slices"
	"testing"

	"github.com/sametick/sametick/relay"
)

func TestABotToursTheParkAndStaysInIt(t *testing.T) {
	b, p := NewBot(0), read[park](parkFile)
	s := skaterAt(t, vec{})
	highest := math.Inf(-1)
	for i := range 3600 {
		sin, cos := math.Sincos(2 * float64(i/300))
		s.act(vec{X: 40 * sin, Z: 40 * cos}, i%100 == 0)
		s.collide(nil)
		if at := s.position; at != p.inside(at) || at.Y < p.heightAt(at.X, at.Z) {
			t.Fatalf("at tick %d it is at %v", i, at)
		}
		highest = max(highest, s.position.Y)
	}
	if highest < 0 || s.score == 0 || s.err != nil {
		t.Errorf("it rose to %v, under a rim at 0, and scored %d: %v", highest, s.score, s.err)
	}
	offline, err := relay.New(b.Options)
	if err == nil {
		err = b.Step(offline, 10)
	}
	if err != nil {
		t.Error(err)
	}
}

func skaterAt(t *testing.T, at vec) *skater {
	t.Helper()
	s, err := newSkater(read[park](parkFile), read[build](figureFile), NewBot(0).Options.Game.Layout, at)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestABotThatIsRunIntoFallsAndFetchesItsBoard(t *testing.T) {
	rammer, victim := skaterAt(t, vec{Z: -10}), skaterAt(t, vec{})
	for rammer.position.Z < -3 {
		rammer.act(vec{Z: 10}, false)
	}
	var story, culprits []int
	for range 900 {
		rammer.act(vec{Z: 10}, false)
		victim.act(vec{Z: 10}, false)
		var proxies []relay.Proxy
		for i, body := range rammer.state.Bodies {
			proxies = append(proxies, relay.Proxy{ID: 7, Index: i, Key: i, Body: body})
		}
		if len(culprits) > 0 {
			proxies = nil
		}
		if by := victim.collide(proxies); by != 0 {
			culprits = append(culprits, by)
		}
		story = slices.Compact(append(story, victim.mode))
		for _, limb := range victim.state.Bodies[2:] {
			if apart := vecOf(limb.Position).plus(vecOf(victim.state.Bodies[1].Position), -1).length(); apart > 1.1 {
				t.Fatalf("a limb is %.2f m from the hips", apart)
			}
		}
	}
	if !slices.Equal(story, []int{riding, fallen, walking, riding}) || !slices.Equal(culprits, []int{7}) || victim.err != nil {
		t.Errorf("its modes were %v, at the hands of %v: %v", story, culprits, victim.err)
	}
}
