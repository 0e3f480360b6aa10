package audit

import (
	"bufio"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/netcode/relay"
)

func TestTheSyntheticMotionGivesThePublishedFigures(t *testing.T) {
	if raced {
		t.Skip("the ordinary run holds these")
	}
	for i, want := range []struct {
		hostUp, guestUp float64 // the goals
		figures         string
	}{
		{750, 9, "415 5.2 19.7 155 210"},
		{750, 9, "405 5.2 18.0 295 520"},
		{150, 9, "53 5.5 0.0 1530 3000"},
		{50, 1.5, "32 0.6 18.0 305 1730"},
	} {
		r, err := Run(Scenarios()[i], Synthetic{})
		if err != nil {
			t.Fatal(err)
		}
		if r.Check() != nil || r.HostUp > want.hostUp || r.GuestUp > want.guestUp || r.MaxDatagram > relay.MaxPacket ||
			r.Scenario == "together" && r.NearBodyHz < 19 || r.Scenario == "together-loss" && (r.MaxBodyGapMs >= 350 || r.MaxAnchorGapMs >= 590) {
			t.Errorf("a goal is missed: %+v", r)
		}
		if got := fmt.Sprintf("%.0f %.1f %.1f %d %d", r.HostUp, r.GuestUp, r.NearBodyHz, r.MaxBodyGapMs, r.MaxAnchorGapMs); got != want.figures {
			t.Errorf("%s gives %q, and docs/performance.md has %q", r.Scenario, got, want.figures)
		}
	}
}

func TestEachBrokenPromiseIsCaught(t *testing.T) {
	var moved, turned, slowed Result
	still := relay.Pose{Rotation: relay.Quat{3: 1}}
	moved.comparePoses(relay.Pose{Position: relay.Vec{2: 0.0007}}, still)
	turned.comparePoses(relay.Pose{Rotation: relay.Quat{0.0031, 0, 0, -1}}, still)
	slowed.compareVelocities(relay.Vec{100}, relay.Vec{99.89})
	for _, r := range []Result{moved, turned, slowed, {MissingBaselines: 1}, {InvalidPackets: 1}} {
		if r.Check() == nil {
			t.Errorf("%+v passes", r)
		}
	}
}

const frame = `{"t":1,"root":[1,2,3,0,0,0,1],"bodies":[[1,2,3,0,0,0,1,4,5,6,7,8,9]],"anchors":[[0,1,0,0,0,0,1]]}`

func read(text string) (*Trace, error) {
	return ReadTrace("my trace", bufio.NewScanner(strings.NewReader(text)))
}

func TestABadTraceIsRefusedByLine(t *testing.T) {
	next := strings.Replace(frame, `"t":1`, `"t":2`, 1)
	for _, c := range [][3]string{
		{`"t":2`, `"t":1`, "later than"}, {`"t":2,`, ``, `"t" must`}, {`"t":2`, `"t":"2"`, "found string"}, {`}`, ``, "one JSON object"},
		{`,9]`, `]`, "body 0 has 12"}, {`,9]`, `,null]`, "null"}, {`,9]`, `,1e9]`, "body 0: the velocity"}, {`[[0,1,0,0,0,0,1]]`, `[]`, "0 anchors"},
		{`0,1],"b`, `0,0],"b`, `"root" has a rotation`},
	} {
		_, err := read(frame + "\n\n" + strings.Replace(next, c[0], c[1], 1))
		if err == nil || !strings.HasPrefix(err.Error(), "my trace:3: ") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s for %s the error is %v", c[1], c[0], err)
		}
	}
	if _, err := read("\n"); err == nil {
		t.Error("an empty trace was taken")
	}
	clean, err := read(frame + "\n" + next)
	if messy, _ := read("\ufeff" + frame + "\r\n \r\n\ufeff" + next + "\r\n"); err != nil || !reflect.DeepEqual(clean, messy) {
		t.Errorf("a messy file reads as %v, and a clean one as %v, %v", messy, clean, err)
	}
}

func FuzzReadTrace(f *testing.F) {
	f.Add(frame)
	f.Fuzz(func(t *testing.T, text string) {
		if trace, err := read(text); err == nil {
			state := trace.Layout().NewState()
			if trace.At(peers-1, 29, state); trace.Layout().CheckState(state) != nil {
				t.Errorf("%+v was taken", state)
			}
		}
	})
}
