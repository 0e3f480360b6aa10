package server_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/server"
)

const crowdAddr = "192.0.2.1"

type joinAnswer struct {
	status int
	seats.Grant
	seats.Refusal
}

func askFrom(r *servertest.Rig, from, route, members string, headers ...string) (a joinAnswer) {
	a.status = postFrom(r, from, route, fmt.Sprintf(`{"protocol":%d%s}`, netcode.Protocol, members), &a, headers)
	return a
}

// postFrom hands the server a request as if it came from an address.
func postFrom(r *servertest.Rig, from, route, body string, result any, headers []string) (status int) {
	request, answer := httptest.NewRequest(http.MethodPost, route, strings.NewReader(body)), httptest.NewRecorder()
	request.RemoteAddr = net.JoinHostPort(from, "1000")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	r.ServeHTTP(answer, request)
	_ = json.Unmarshal(answer.Body.Bytes(), result)
	return answer.Code
}

// forwarding stands for a proxy on loopback that passes on the requests of one address.
type forwarding string

func (f forwarding) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("X-Forwarded-For", string(f))
	return http.DefaultTransport.RoundTrip(r)
}

func TestALANPartyBehindOneAddressMeetsNoLimit(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{})
	for n := range 500 { // all look, one in ten mistypes a code, and they play duels and resume twice
		answers := []joinAnswer{askFrom(r, crowdAddr, "/rooms", ""), askFrom(r, crowdAddr, "/join", fmt.Sprintf(`,"key":"duel %d"`, n/2))}
		for range 2 {
			answers = append(answers, askFrom(r, crowdAddr, "/join", fmt.Sprintf(`,"resume":%q`, answers[1].Resume)))
		}
		for _, a := range answers {
			if a.status != http.StatusOK {
				t.Fatalf("player %d gets %v", n, a.Refusal)
			}
		}
		if n%10 == 0 && askFrom(r, crowdAddr, "/join", `,"room":"NOROOM"`).Code != "unknown_room" {
			t.Fatalf("player %d is not told of their mistake", n)
		}
	}
}

func TestRoomsAndLobbiesShareTheSeatsOfAnAddressUntilTheyAreLeft(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{PlayersPerAddress: 2, Lobbies: &server.Lobbies{}, TrustedProxies: []string{"127.0.0.1"}})
	web := &http.Client{Transport: forwarding("2001:db8::1")}
	defer web.CloseIdleConnections()
	player := r.Join(client.Options{HTTPClient: web})
	peer, err := relay.New(relay.Options{Game: relay.Game{Name: "skate", Layout: relay.Layout{Bodies: 1}}, ForwardOnly: true})
	if err == nil {
		err = peer.Create(t.Context(), relay.Server{URLs: []string{r.URL}, HTTPClient: web}, relay.LobbyOptions{ServerHosts: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	defer peer.Leave()
	const neighbour = "2001:db8::2"
	code := withCode(peer.Lobby().Code)
	_, err = r.Try(client.Options{HTTPClient: web})
	if got := []string{servertest.Code(err), askFrom(r, "2001:db8::2", "/join", `,"key":"new"`).Code, askLobbies(r, neighbour, "join", code).Code,
		askLobbies(r, neighbour, "create", "").Code}; strings.Join(got, " ") != "too_many too_many too_many too_many" {
		t.Errorf("a third player gets %q", got)
	}
	if stats := r.Stats(); stats.Rooms != 1 || stats.Lobbies != 1 || stats.Players != 2 {
		t.Errorf("the refusals left %+v", stats)
	}
	if a := askFrom(r, "2001:db8::2", "/join", fmt.Sprintf(`,"resume":%q`, player.ResumeToken())); a.status != http.StatusOK {
		t.Errorf("a resume gets %v", a.Refusal)
	}
	if a := askLobbies(r, "2001:db8:0:1::1", "join", code); a.status != http.StatusOK {
		t.Errorf("another /64 gets %v", a.Refusal)
	}
	player.Leave()
	peer.Leave()
	r.Until("both seats are free", func() bool { return r.Stats().Rooms == 0 && len(r.Lobbies()) == 1 && r.Lobbies()[0].Players == 1 })
	first, second := askLobbies(r, neighbour, "join", code), askLobbies(r, neighbour, "join", code)
	again := askLobbies(r, neighbour, "join", code+fmt.Sprintf(`,"resume":%q`, first.Resume))
	if third := askLobbies(r, neighbour, "join", code); first.status != 200 || second.status != 200 || again.status != 200 || third.status != 429 {
		t.Errorf("the next two get %v and %v, a resume %v, and a third %v", first.Refusal, second.Refusal, again.Refusal, third.Refusal)
	}
}

func TestLoopbackIsNotLimitedUnlessAProxyPassedTheRequestOn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		trusted []string
		header  string
		want    string
	}{
		{nil, "X-Other", "200 200 200"},
		{nil, "X-Forwarded-For", "200 429 429"}, {nil, "Forwarded", "200 429 429"}, {nil, "X-Real-IP", "200 429 429"}, {nil, "Via", "200 429 429"},
		{[]string{"127.0.0.1"}, "X-Forwarded-For", "200 429 200"},
	} {
		r := servertest.Start(t, server.Options{PlayersPerAddress: 1, TrustedProxies: c.trusted})
		join := func(says string) int { return askFrom(r, "127.0.0.1", "/join", "", c.header, says).status }
		if got := fmt.Sprint(join("::1"), join("::1"), join(crowdAddr)); got != c.want {
			t.Errorf("trusting %v, with %s: %s, want %s", c.trusted, c.header, got, c.want)
		}
	}
}

// untilRefused counts the requests that get an answer, up to a thousand.
func untilRefused(ask func(n int) (status int)) (answered int) {
	for answered < 1000 && ask(answered) != http.StatusTooManyRequests {
		answered++
	}
	return answered
}

func TestAFloodOfRequestsIsRefusedAndCostsNoNeighbourTheirSeat(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{PlayersPerAddress: 2, Lobbies: &server.Lobbies{}})
	resume := fmt.Sprintf(`,"resume":%q`, askFrom(r, crowdAddr, "/join", "").Resume)
	answered := untilRefused(func(n int) int {
		if n%3 == 0 {
			return askLobbies(r, crowdAddr, "list", "").status
		}
		return askFrom(r, crowdAddr, []string{"/join", "/rooms"}[n%3-1], `,"game":"none"`).status
	})
	if answered < 255 || answered > 400 {
		t.Errorf("%d were answered, want 255", answered)
	}
	if a := askFrom(r, crowdAddr, "/join", resume); a.status != http.StatusOK {
		t.Errorf("the neighbour's resume gets %v", a.Refusal)
	}
	r.Until("resumes are put off", func() bool {
		for range 50 {
			askFrom(r, crowdAddr, "/join", `,"resume":"wrong"`)
		}
		return askFrom(r, crowdAddr, "/join", `,"resume":"wrong"`).Code == "unavailable"
	})
}

func TestRoomsThatFailToOpenCountToo(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{PlayersPerAddress: 2})
	if made := untilRefused(func(int) int { return askFrom(r, crowdAddr, "/join", `,"party":{"key":"all","size":60}`).status }); made < 20 || made > 30 {
		t.Errorf("%d rooms were made, want 20", made)
	}
}

func TestARoomsCodeCannotBeFoundByGuessingQuickly(t *testing.T) {
	t.Parallel()
	for _, route := range []string{"/join", "/rooms"} {
		r := servertest.Start(t, server.Options{PlayersPerAddress: 2})
		target := r.Join(client.Options{Key: "secret"}).Room()
		ask := func(from, room string) int { return askFrom(r, from, route, fmt.Sprintf(`,"room":%q`, room)).status }
		if guesses := untilRefused(func(n int) int { return ask(crowdAddr, fmt.Sprintf("%06d", n)) }); guesses < 10 || guesses > 12 {
			t.Errorf("%s answered %d guesses, want 10", route, guesses)
		}
		if got := fmt.Sprint(ask(crowdAddr, target.Code), ask(crowdAddr, target.ID), ask("192.0.2.2", target.Code)); got != "429 200 200" {
			t.Errorf("at %s the right code, the id, and the code from elsewhere get %s", route, got)
		}
	}
}

// farConn is a connection from an address.
type farConn struct {
	net.Conn
	from   string
	closed bool
}

func (c *farConn) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(c.from), 1000))
}

func (c *farConn) Close() error { c.closed = true; return nil }

func TestAnAddressWithTooManyConnectionsHasTheNextClosed(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{PlayersPerAddress: 10, TrustedProxies: []string{"10.0.0.0/8"}})
	open := func(from string) (kept []*farConn) {
		for range 100 {
			conn := &farConn{from: from}
			if r.ConnState(conn, http.StateNew); conn.closed {
				r.ConnState(conn, http.StateClosed)
			} else {
				kept = append(kept, conn)
			}
		}
		return kept
	}
	kept := open(crowdAddr)
	r.ConnState(kept[0], http.StateClosed)
	r.ConnState(kept[1], http.StateHijacked)
	r.ConnState(kept[2], http.StateIdle)
	if got := fmt.Sprint(len(kept), len(open(crowdAddr)), len(open("10.0.0.1")), len(open("::1"))); got != "80 2 100 100" {
		t.Errorf("an address, the same once two have ended, a proxy and loopback keep %s", got)
	}
}

func TestASeatCountsForItsClientWhicheverNodeWasAsked(t *testing.T) {
	t.Parallel()
	options := server.Options{PlayersPerAddress: 1, Lobbies: &server.Lobbies{}, MaxLoad: 1, Node: &server.Node{Directory: &directory.Memory{}}}
	home := servertest.Start(t, options)
	room, code := fmt.Sprintf(`,"room":%q`, home.Join(client.Options{}).Room().Code), withCode(askLobbies(home, "127.0.0.1", "create", "").Lobby.Code)
	options.Node = &server.Node{Directory: options.Node.Directory}
	other := servertest.Start(t, options)
	home.Until("the nodes know each other", func() bool { return home.Stats().Nodes+other.Stats().Nodes == 4 })
	got := fmt.Sprint(askFrom(other, crowdAddr, "/join", room).status, askFrom(home, crowdAddr, "/join", room).status, askLobbies(other, crowdAddr, "join", code).status,
		askLobbies(other, "192.0.2.2", "join", code).status, askFrom(other, "127.0.0.1", "/join", room).status, askFrom(other, "127.0.0.1", "/join", room).status)
	if got != "200 429 429 200 200 200" {
		t.Errorf("three joins from one address, one from another and two from loopback get %s", got)
	}
}
