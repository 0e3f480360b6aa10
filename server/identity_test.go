package server_test

import (
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/server"
)

func TestTheBackendsWordOnAPlayerReachesTheGameAndNoOtherPlayer(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{Authenticate: knowing(map[string]server.Identity{
		"ann's": {UID: "u1", Name: "Ann", Data: map[string]int{"rank": 7}},
	})})
	ann, guest := rig.Join(client.Options{Auth: "ann's", Name: "Admin"}), rig.Join(client.Options{Name: "Bob"})
	if got := decoded[account](t, ann.Private()); got != (account{UID: "u1", Rank: 7}) {
		t.Errorf("the game knows her as %+v", got)
	}
	if got := decoded[account](t, guest.Private()); !got.Guest || got.Rank != 0 || !strings.HasPrefix(got.UID, "guest:") {
		t.Errorf("the game knows the guest as %+v", got)
	}
	if p := guest.Players(); p[0].Name != "Ann" || p[0].Guest || p[1].Name != "Bob" || !p[1].Guest {
		t.Errorf("the players are %+v", p)
	}
	if back := rig.Join(client.Options{Resume: ann.ResumeToken()}); decoded[account](t, back.Private()).Rank != 7 {
		t.Errorf("a resume without the token gave %s", jsonOf(back.Private()))
	}
}

func TestARoomThatTheBackendNamedTakesOnlyItsPlayersAndItsOptions(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{Authenticate: knowing(map[string]server.Identity{
		"ranked": {UID: "u1", Room: "match 1", Options: rules{Mode: "ranked"}},
		"plain":  {UID: "u2", Room: "match 2"},
		"casual": {UID: "u3", Options: rules{Mode: "casual"}},
	})})
	own := rules{Mode: "own"}
	squatter := rig.Join(client.Options{Key: "match 1", Options: own})
	ranked := rig.Join(client.Options{Auth: "ranked", Room: squatter.Room().ID, Options: own})
	for token, want := range map[string]string{"ranked": "ranked", "plain": "", "casual": "casual", "": "own"} {
		p := rig.Join(client.Options{Auth: token, Key: "key of " + token, Options: own})
		if got := decoded[standings](t, p.Shared()).Mode; got != want || (p.Room() == ranked.Room()) != (token == "ranked") {
			t.Errorf("the token %q got the mode %q in %v, want %q", token, got, p.Room(), want)
		}
	}
	_, err := rig.Try(client.Options{Room: ranked.Room().Code})
	wantRefusal(t, err, "unauthorized", "only those whom the backend sent")
	if rig.Join(client.Options{Room: ranked.Room().Code, Spectate: true}); rig.Join(client.Options{}).Room() == ranked.Room() {
		t.Error("a player who would take any room got the backend's")
	}
}

func TestABadTokenOrIdentityRefusesOnlyThatJoinAndLogsNoToken(t *testing.T) {
	t.Parallel()
	rig := startLeague(t, server.Options{Authenticate: knowing(map[string]server.Identity{
		"s3cret data":    {Data: strings.Repeat("d", 4096)},
		"s3cret name":    {Name: strings.Repeat("n", 65)},
		"s3cret options": {Options: map[string]any{"timer": t.Name}},
	})})
	_, err := rig.Try(client.Options{Auth: "s3cret of old"})
	wantRefusal(t, err, "unauthorized", "sign in again")
	for token, logged := range map[string]string{
		"s3cret data": "the limit is 4096", "s3cret name": "its Name is 65 bytes long", "s3cret options": "timer", "crash s3cret": "league_test.go",
	} {
		_, err := rig.Try(client.Options{Auth: token})
		if wantRefusal(t, err, "unavailable", "its log says why"); !strings.Contains(rig.Log(), logged) {
			t.Errorf("the log lacks %q", logged)
		}
	}
	if strings.Contains(rig.Log(), "s3cret") || rig.Stats().Rooms != 0 {
		t.Errorf("a token was logged, or the refusals left %+v", rig.Stats())
	}
	rig.Echo(rig.Join(client.Options{}), "hello")
}
