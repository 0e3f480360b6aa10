package suggest_test

import (
	"fmt"
	"testing"

	"github.com/sametick/sametick/internal/suggest"
)

func TestOnlyASlipIsNear(t *testing.T) {
	for name, want := range map[string]bool{"step": true, "Stpe": true, "Steps": true, "Spawn": false, "": false} {
		if suggest.Near(name, "Step") != want {
			t.Errorf("%q is near Step: %v", name, !want)
		}
	}
}

func TestASlipGetsTheNearestNameAndAnythingElseGetsThemAll(t *testing.T) {
	known := []string{"speed", "maxSpeed", "arena"}
	const all = "choose from speed, maxSpeed, arena"
	for name, want := range map[string]string{
		"sped":     `did you mean "speed"?`,
		"speeed":   `did you mean "speed"?`,
		"arina":    `did you mean "arena"?`,
		"raena":    `did you mean "arena"?`,
		"MAXSPEED": `did you mean "maxSpeed"?`,
		"axSpeed":  `did you mean "maxSpeed"?`,
		"spxxd":    `did you mean "speed"?`,
		"sxxxd":    all,
		"gravity":  all,
		"":         all,
	} {
		if got := suggest.Hint(name, known); got != want {
			t.Errorf("Hint(%q) = %s, want %s", name, got, want)
		}
	}
}

func TestATieGoesToTheFirstKnownName(t *testing.T) {
	if got, want := suggest.Hint("move", []string{"moveY", "moveX"}), `did you mean "moveY"?`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func ExampleHint() {
	fmt.Println(suggest.Hint("webscoket", []string{"udp", "websocket"}))
	fmt.Println(suggest.Hint("pigeon", []string{"udp", "websocket"}))
	// Output:
	// did you mean "websocket"?
	// choose from udp, websocket
}
