package session_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
)

const ms = time.Millisecond

type conn struct{ closed bool }

func (*conn) Send([]byte) {}
func (c *conn) Close()    { c.closed = true }

func connected() (*session.Session, *conn) {
	s, c := session.New(0, seats.Request{}, session.Setup{}, 0), &conn{}
	s.Tick(0)
	s.Opened(0, seats.Grant{Resume: "token", Link: 1, ReconnectSeconds: 30}, c, false)
	return s, c
}

func TestResumingStartsAfterASilenceBacksOffAndEndsWithTheSeat(t *testing.T) {
	s, _ := connected()
	var attempts []time.Duration
	now := time.Duration(0)
	for ; s.Status != session.Closed && now < time.Minute; now += 100 * ms {
		if request, ok := s.Tick(now); ok {
			if request.Resume != "token" || request.Link != 1 {
				t.Fatalf("it asks for %+v", request)
			}
			attempts = append(attempts, now/ms)
			s.Failed(now, nil, errors.New("no route"))
		}
	}
	if want := []time.Duration{1500, 1600, 1800, 2200, 3000, 4000, 5000}; !slices.Equal(attempts[:len(want)], want) {
		t.Errorf("it tried at %d ms", attempts)
	}
	// The server holds a silent connection for ten seconds, and then the seat for thirty.
	if now < 40*time.Second || now > 42*time.Second || s.Ending.Code != "dropped" {
		t.Errorf("at %v it has %v", now, s.Ending)
	}
}

func TestAnOldSocketsCloseLeavesTheNewConnectionAlone(t *testing.T) {
	s, old := connected()
	current := &conn{}
	s.Opened(time.Second, seats.Grant{}, current, false)
	s.Lost(old)
	if _, again := s.Tick(time.Second + 200*ms); again || !old.closed || current.closed || s.Status != session.Connected {
		t.Fatalf("it is %s; the old socket is closed: %v, and the new: %v", s.Status, old.closed, current.closed)
	}
}

func TestAnotherProtocolVersionIsNamedAndFinal(t *testing.T) {
	s := session.New(0, seats.Request{}, session.Setup{}, 0)
	request, _ := s.Tick(0)
	refusal := request.Check(2)
	s.Failed(0, refusal, refusal)
	want := seats.Refusal{Code: "protocol_mismatch", Message: "the client speaks protocol 1 and the server 2; update the older one"}
	if _, again := s.Tick(time.Minute); again || *s.Ending != want {
		t.Fatalf("it has %v", s.Ending)
	}
}

func TestEachConnectionThatIsNeverHeardGetsMorePatience(t *testing.T) {
	s, _ := connected()
	var attempts []time.Duration
	for now := time.Duration(0); len(attempts) < 4; now += 100 * ms {
		if _, ok := s.Tick(now); ok {
			attempts = append(attempts, now/ms)
			s.Opened(now, seats.Grant{}, &conn{}, false)
		}
	}
	if want := []time.Duration{1500, 4500, 10500, 16500}; !slices.Equal(attempts, want) {
		t.Errorf("it tried at %d ms", attempts)
	}
}
