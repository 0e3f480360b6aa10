package server_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/relay"
)

const asAnn = `,"auth":"ann"`

func TestAnAccountHasOneSeatOverRoomsAndLobbies(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		enter := func(code string, serverHosts bool, auth string) *relay.Peer {
			p, err := relay.New(relay.Options{Game: relay.Game{Name: "skate", Layout: relay.Layout{Bodies: 1}}, ForwardOnly: true})
			if provider := (relay.Server{URLs: []string{f.next()[0]}, Auth: auth}); err == nil && code == "" {
				err = p.Create(t.Context(), provider, relay.LobbyOptions{ServerHosts: serverHosts})
			} else if err == nil {
				err = p.Join(t.Context(), provider, code)
			}
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(p.Leave)
			return p
		}
		superseded := func(p *relay.Peer) {
			f.Until("the earlier login ends", func() bool { return p.Err() != nil })
			if why, _ := errors.AsType[*relay.Error](p.Err()); why.Code != "superseded" {
				t.Errorf("the earlier login was told %v", why)
			}
		}
		guests := []*relay.Peer{enter("", true, ""), enter("", false, "")}
		inRoom := f.join(client.Options{Auth: "ann"})
		first := enter(guests[0].Lobby().Code, true, "ann")
		f.Ends(inRoom, "superseded")
		second := enter(guests[1].Lobby().Code, false, "ann")
		superseded(first)
		third := enter("", true, "ann")
		superseded(second)
		f.Echo(f.join(client.Options{Auth: "ann"}), "back in a room")
		superseded(third)
		if err := errors.Join(guests[0].Err(), guests[1].Err()); err != nil {
			t.Errorf("a guest was told %v", err)
		}
	})
}

func TestASecondLoginReturnsToItsFullLobby(t *testing.T) {
	eachFleet(t, func(t *testing.T, f *fleet) {
		made := askLobbies(f.Rig, "127.0.0.1", "create", asAnn+`,"maxPlayers":1`)
		for _, c := range [][2]string{
			{``, "409 lobby_full"}, {`,"auth":"poser"`, "401 unauthorized"}, {asAnn, "200 "}, {asAnn + fmt.Sprintf(`,"resume":%q`, made.Resume), "410 superseded"},
		} {
			if a := askLobbies(f.nodes[len(f.nodes)-1], "127.0.0.1", "join", withCode(made.Lobby.Code)+c[0]); fmt.Sprint(a.status, " ", a.Code) != c[1] {
				t.Errorf("%s gives %d %v, want %s", c[0], a.status, a.Refusal, c[1])
			}
		}
	})
}
