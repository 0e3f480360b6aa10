package seats

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var duel = Terms{MaxPlayers: 2, ReconnectSeconds: 30, Version: "2"}

type desk struct {
	*Table[string]
	t interface{ Fatalf(string, ...any) }
}

func newDesk(t interface{ Fatalf(string, ...any) }) desk {
	return desk{NewTable[string](rand.NewChaCha8([32]byte{})), t}
}

func (d desk) granted(grant Grant, refusal *Refusal) Grant {
	if refusal != nil {
		d.t.Fatalf("refused: %v", refusal)
	}
	return grant
}

func (d desk) reserve(now time.Duration, room string) Grant {
	return d.granted(d.Reserve(now, room, duel, &Request{}, guest))
}

func (d desk) redeem(now time.Duration, grant Grant) (Claim[string], bool) {
	ticket, err := ParseTicket(grant.Ticket)
	if err != nil {
		d.t.Fatalf("%v", err)
	}
	return d.Redeem(now, ticket)
}

func (d desk) connect(now time.Duration, grant Grant) (seat *Seat[string], fresh bool) {
	claim, ok := d.redeem(now, grant)
	if ok {
		ok, fresh = d.Open(claim)
	}
	if !ok {
		d.t.Fatalf("the grant %+v did not connect", grant)
	}
	return claim.Seat, fresh
}

func code(_ Grant, refusal *Refusal) string {
	if refusal == nil {
		return ""
	}
	return refusal.Code
}

func TestATicketIsGoodOnceAndForTenSeconds(t *testing.T) {
	d := newDesk(t)
	prompt, late := d.reserve(0, "a"), d.reserve(0, "a")
	if got := code(d.Reserve(10*time.Second, "a", duel, &Request{}, guest)); got != CodeRoomFull {
		t.Errorf("a third player got %q while two seats were promised", got)
	}
	d.connect(10*time.Second, prompt)
	if _, ok := d.redeem(10*time.Second, prompt); ok {
		t.Error("a ticket was good twice")
	}
	if _, ok := d.redeem(10*time.Second+1, late); ok || d.Taken(10*time.Second+1, "a") != 1 {
		t.Error("a late ticket was good, or its seat is still held")
	}
}

func TestTheNewestLinkThatConnectsHoldsTheSeat(t *testing.T) {
	d := newDesk(t)
	first := d.reserve(0, "a")
	seat, _ := d.connect(0, first)
	same := &Request{Resume: first.Resume, Link: first.Link}
	reload := d.granted(d.Resume(0, &Request{Resume: first.Resume}))
	if again, fresh := d.connect(0, d.granted(d.Resume(0, same))); again != seat || fresh {
		t.Error("a link could not go on while a newer one had only been granted")
	}
	overtaken, _ := d.redeem(0, d.granted(d.Resume(0, same)))
	if again, fresh := d.connect(0, reload); again != seat || !fresh {
		t.Error("a reload did not get the same seat on a fresh link")
	}
	if ok, _ := d.Open(overtaken); ok || code(d.Resume(0, same)) != CodeSuperseded {
		t.Error("the older link took the seat back")
	}
}

func TestARefusedResumeChangesNothing(t *testing.T) {
	d := newDesk(t)
	grant := d.reserve(0, "a")
	for request, want := range map[*Request]string{
		{Resume: grant.Ticket}:               CodeUnknownSeat,
		{Resume: grant.Resume, Link: 2}:      CodeUnknownSeat,
		{Resume: grant.Resume, Link: -1}:     CodeUnknownSeat,
		{Resume: grant.Resume, Version: "1"}: CodeVersion,
	} {
		for range 10 {
			if got := code(d.Resume(0, request)); got != want {
				t.Fatalf("%+v got %q, want %q", request, got, want)
			}
		}
	}
	d.connect(0, grant)
}

func TestOnlyTheLastFourTicketsOfASeatAreKept(t *testing.T) {
	d := newDesk(t)
	grants := []Grant{d.reserve(0, "a")}
	for range 99 {
		grants = append(grants, d.granted(d.Resume(0, &Request{Resume: grants[0].Resume})))
	}
	for i, grant := range grants {
		if _, ok := d.redeem(0, grant); ok != (i >= 96) {
			t.Errorf("ticket %d is good: %v", i, ok)
		}
	}
}

func TestAClosedRoomsSeatsSayWhyForFiveMinutesEvenIfVacated(t *testing.T) {
	d := newDesk(t)
	grant, other := d.reserve(0, "a"), d.reserve(0, "b")
	seat, _ := d.connect(0, grant)
	d.connect(0, other)
	d.Vacate(seat)
	resume := &Request{Resume: grant.Resume, Link: 1}
	pending, _ := d.redeem(0, d.granted(d.Resume(0, resume)))
	d.ReleaseRoom(0, "a", Refuse("closing", "over"))
	if ok, _ := d.Open(pending); ok || code(d.Resume(5*time.Minute, resume)) != "closing" {
		t.Error("the seat outlived its room")
	}
	if code(d.Resume(5*time.Minute+1, resume)) != CodeUnknownSeat || d.Taken(time.Hour, "b") != 1 {
		t.Error("the ending was kept, or another room's seat was not")
	}
}

func TestSeatsAreCountedRightAndLeaveNothingBehind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, rooms := newDesk(t), []string{"a", "b"}
		var all, held []*Seat[string]
		count := func(room string) int {
			return len(slices.DeleteFunc(slices.Clone(held), func(s *Seat[string]) bool { return s.Room != room }))
		}
		for _, action := range rapid.SliceOf(rapid.IntRange(0, 99)).Draw(t, "actions") {
			room := rooms[action%2]
			if action < 50 || all == nil {
				grant, refusal := d.Reserve(0, room, duel, &Request{}, guest)
				if (refusal != nil) != (count(room) == 2) {
					t.Fatalf("with %d seated, a join got %v", count(room), refusal)
				}
				if refusal == nil {
					seat, _ := d.connect(0, grant)
					all, held = append(all, seat), append(held, seat)
				}
				continue
			}
			seat := all[action%len(all)]
			if d.Vacate(seat); action >= 75 {
				d.Release(0, seat, Refuse("left", ""))
			}
			if held = slices.DeleteFunc(held, func(s *Seat[string]) bool { return s == seat }); d.Taken(0, room) != count(room) {
				t.Fatalf("%d are taken, want %d", d.Taken(0, room), count(room))
			}
		}
		for _, room := range rooms {
			d.ReleaseRoom(0, room, Refuse("closing", ""))
		}
		if d.expire(time.Hour); len(d.byToken)+len(d.tickets)+len(d.taken)+len(d.known)+len(d.endings)+d.waiting.Len() > 0 {
			t.Fatalf("the table still holds %+v", d.Table)
		}
	})
}

func TestPresenceFollowsSilenceAndGrace(t *testing.T) {
	p := Presence{Grace: 30 * time.Second}
	if p.Away(1499*time.Millisecond) || !p.Away(1500*time.Millisecond) || p.GivesUp(10*time.Second-1) || !p.GivesUp(10*time.Second) {
		t.Error("a connection is not away at 1.5 s and given up at 10 s")
	}
	if p.Lost(time.Minute); !p.Away(0) || p.GivesUp(time.Hour) || p.Forfeit(90*time.Second-1) || !p.Forfeit(90*time.Second) {
		t.Error("a lost connection is not away at once and forfeit after its grace")
	}
	if p.Connected(); p.Away(0) || p.Forfeit(time.Hour) {
		t.Error("a new connection did not end the wait")
	}
}

func TestOnlySixteenBytesInBase64URLAreATicket(t *testing.T) {
	if ticket, err := ParseTicket("_" + strings.Repeat("A", 21)); err != nil || ticket != [16]byte{0xfc} {
		t.Errorf("got %x, %v", ticket, err)
	}
	for _, text := range []string{"", strings.Repeat("A", 21), strings.Repeat("A", 23), "/" + strings.Repeat("A", 21)} {
		if _, err := ParseTicket(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

var guest = new(Request).Guest()
