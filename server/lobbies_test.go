package server_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/server"
)

type lobbyAnswer struct {
	status int
	lobbies.Grant
	lobbies.Page
	seats.Refusal
}

// askLobbies posts some members, after those of a game.
func askLobbies(r *servertest.Rig, from, route, members string, headers ...string) (a lobbyAnswer) {
	a.status = postFrom(r, from, "/lobbies/"+route, `{"protocol":1,"game":"skate","bodies":1`+members+`}`, &a, headers)
	return a
}

func withCode(code string) string { return fmt.Sprintf(`,"code":%q`, code) }

func TestTheLobbiesRoutesRefuseWithACodeAndAStatus(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{MaxRooms: 2, Lobbies: &server.Lobbies{Games: []string{"skate", "ski"}},
		Authenticate: func(_ *http.Request, token string) (server.Identity, error) {
			if token == "bad" {
				return server.Identity{}, errors.New("no")
			}
			return server.Identity{}, nil
		}})
	made := askLobbies(r, "127.0.0.1", "create", `,"maxPlayers":1`)
	full, hosted := withCode(made.Lobby.Code), withCode(askLobbies(r, "127.0.0.1", "create", `,"host":"player","follows":true`).Lobby.Code)
	if !regexp.MustCompile(`^[1-9]\d{9}$`).MatchString(made.Lobby.Code) || made.WebSocket != "../connect" || made.Epoch != 1 {
		t.Errorf("the grant is %+v", made)
	}
	for _, c := range [][3]string{
		{"list", `,"limit":0`, "400 bad_request"},
		{"list", `,"after":"?"`, "400 bad_request"},
		{"list", `,"game":""`, "400 bad_request"},
		{"list", `,"bodies":129`, "400 bad_request"},
		{"list", `,"bodies":"1"`, "400 bad_request"},
		{"list", `,"map":"` + strings.Repeat("m", 20_000) + `"`, "400 bad_request"},
		{"list", `,"game":"golf"`, "404 unknown_game"},
		{"create", `,"name":"` + strings.Repeat("é", 33) + `"`, "400 bad_request"},
		{"create", `,"host":"me"`, "400 bad_request"},
		{"create", `,"host":"player"`, "409 host_mismatch"},
		{"create", `,"auth":"bad"`, "401 unauthorized"},
		{"create", ``, "503 unavailable"},
		{"join", withCode("12345"), "404 unknown_lobby"},
		{"join", full + `,"protocol":2`, "400 protocol_mismatch"},
		{"join", full + `,"game":"ski"`, "409 game_mismatch"},
		{"join", full + `,"auth":"bad"`, "401 unauthorized"},
		{"join", full + `,"resume":"wrong"`, "409 lobby_full"},
		{"join", full + `,"auth":"bad","resume":"` + made.Resume + `"`, "200 "},
		{"join", hosted, "409 host_mismatch"},
	} {
		if a := askLobbies(r, "127.0.0.1", c[0], c[1]); fmt.Sprint(a.status, " ", a.Code) != c[2] {
			t.Errorf("%s with %.80s gives %d %v, want %s", c[0], c[1], a.status, a.Refusal, c[2])
		}
	}
	if page := askLobbies(r, "127.0.0.1", "list", ""); len(page.Lobbies) != 2 || page.Lobbies[1].Mismatch != "host_mismatch" {
		t.Errorf("a browser's list is %+v", page.Lobbies)
	}
	if a := askLobbies(servertest.Start(t, server.Options{}), "127.0.0.1", "list", ""); a.Code != "unknown_game" {
		t.Errorf("a server without lobbies gives %+v", a)
	}
}

func TestAPrivateCodeCannotBeFoundByGuessingQuickly(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{Lobbies: &server.Lobbies{}, PlayersPerAddress: 20})
	const guesser = "192.0.2.1"
	secret, public := askLobbies(r, guesser, "create", `,"private":true`), askLobbies(r, guesser, "create", "")
	answered := func(from, route string, headers ...string) (count int) {
		for i := range 100 {
			if askLobbies(r, from, route, withCode(fmt.Sprint(i)), headers...).status != http.StatusTooManyRequests {
				count++
			}
		}
		return count
	}
	if got := answered(guesser, "join"); got < 10 || got > 12 {
		t.Errorf("%d guesses were answered, want 10", got)
	}
	right := withCode(secret.Lobby.Code)
	for _, c := range [][3]string{
		{guesser, right, "too_many"}, {guesser, right + `,"resume":"x"`, "too_many"},
		{guesser, right + `,"resume":"` + secret.Resume + `"`, ""}, {guesser, withCode(public.Lobby.Code), ""}, {"192.0.2.2", right, ""},
	} {
		if a := askLobbies(r, c[0], "join", c[1]); a.Code != c[2] {
			t.Errorf("%s with %s gets %q, want %q", c[0], c[1], a.Code, c[2])
		}
	}
	if own, proxied := answered("127.0.0.1", "join"), answered("127.0.0.1", "join", "X-Forwarded-For", guesser); own != 100 || proxied < 10 || proxied > 12 {
		t.Errorf("loopback had %d answers and a proxy on it %d, want 100 and 10", own, proxied)
	}
	if got := answered("192.0.2.3", "create"); got < 20 || got > 30 {
		t.Errorf("one address made %d lobbies at once, want 20", got)
	}
}

func TestALobbysTicketAdmitsOneConnection(t *testing.T) {
	t.Parallel()
	r := servertest.Start(t, server.Options{Lobbies: &server.Lobbies{}, Network: &server.Network{}})
	ticket, _ := seats.ParseTicket(askLobbies(r, "127.0.0.1", "create", "").Ticket)
	address := strings.Replace(r.URL, "http", "ws", 1) + "/connect"
	pipe, err := websocket.Dial(t.Context(), address, ticket, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if again, err := websocket.Dial(t.Context(), address, ticket, nil); err == nil {
		again.Close()
		t.Error("the ticket was good twice")
	}
	pipe.Send([]byte("cut off"))
	r.Until("the packet is counted", func() bool { return r.Stats().BadPackets == 1 })
}
