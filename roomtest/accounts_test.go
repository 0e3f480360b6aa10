package roomtest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/server"
)

func TestAnIdentityReachesTheGameAndItsSecretsNoOtherPlayer(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: rough(100 * ms)})
	packets := p.Overhear()
	bob := p.Join("bob")
	ann, err := p.ConnectAs(server.Identity{UID: "marker-uid", Name: "Ann", Data: ledger{Note: "marker-data"}}, client.Options{Name: "annie"})
	if err != nil {
		t.Fatal(err)
	}
	ann.Reload()
	var got []string
	p.onJoin = func(_ *room.Ctx, player *room.Player) {
		var data ledger
		err := player.Data.Decode(&data)
		uid, _, _ := strings.Cut(player.UID, ":")
		got = append(got, fmt.Sprintf("%s %s %v %q %v", player.Name, uid, player.Guest, data.Note, err))
	}
	p.do(func(ctx *room.Ctx) { ctx.Restart(nil) })
	p.Run(second)
	if want := `[bob guest true "" <nil> Ann marker-uid false "marker-data" <nil>]`; fmt.Sprint(got) != want {
		t.Errorf("the game met %s, want %s", got, want)
	}
	if holds(packets["bob"], []byte("marker-")) || bob.Players()[1].Name != "Ann" {
		t.Errorf("bob was sent her account, or not her name: %+v", bob.Players())
	}
	for says, identity := range map[string]server.Identity{"Room and Options": {Room: "final"}, "Data": {Data: t.Log}} {
		if _, err := p.ConnectAs(identity, client.Options{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
