package server_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// league is a game that shows its players all that reaches it from around the tick.
type league struct {
	servertest.Game
	Shared  standings
	Private map[string]account
}

type rules struct {
	Mode  string
	Seats int
}

type standings struct {
	Mode  string
	Joins int
	News  []string
}

type account struct {
	UID   string
	Guest bool
	Rank  int
}

func (g *league) Setup(config *room.Config, options room.Data) error {
	var r rules
	if err := options.DecodeStrict(&r); err != nil {
		return err
	}
	if r.Mode == "chess" {
		return errors.New(`the mode "chess" is not played here`)
	}
	config.MaxPlayers, config.MaxSpectators, g.Shared.Mode = r.Seats, 1, r.Mode
	return nil
}

func (g *league) Init(ctx *room.Ctx) { ctx.SetMetadata(map[string]string{"mode": g.Shared.Mode}) }

func (*league) OnAdmit(_ *room.Ctx, p *room.Player) string {
	if p.Name == "Mallory" {
		return "Mallory is not on the list"
	}
	return ""
}

func (g *league) OnJoin(ctx *room.Ctx, p *room.Player) {
	var own account
	if err := p.Data.Decode(&own); err != nil {
		panic(err)
	}
	if p.Team == 0 {
		p.Team = 10 * ctx.Tick
	}
	g.Game.OnJoin(ctx, p)
	g.Shared.Joins++
	own.UID, own.Guest = p.UID, p.Guest
	g.Private[p.ID] = own
	ctx.Entities.Spawn("ward of "+p.ID, room.Fields{VisibleTo: room.Only(p.ID)})
}

func (g *league) OnMessage(ctx *room.Ctx, name string, data room.Data) {
	switch name {
	case "lock", "unlock":
		ctx.Lock(name == "lock")
	case "describe":
		ctx.SetMetadata(data)
	case "restart":
		ctx.Restart(data)
	case "report":
		ctx.Report("result", data)
	case "close":
		ctx.Close()
	default:
		g.Shared.News = append(g.Shared.News, name+" "+jsonOf(data))
	}
}

func (*league) OnClose(ctx *room.Ctx) { ctx.Report("closed", len(ctx.Players)) }

func startLeague(t *testing.T, options server.Options) *servertest.Rig {
	options.Games = []server.Game{{Name: "league", New: func() room.Game { return &league{} }}}
	return servertest.Start(t, options)
}

// knowing is an Authenticate with a list of tokens. Without one a player is a guest.
func knowing(identities map[string]server.Identity) func(*http.Request, string) (server.Identity, error) {
	return func(_ *http.Request, token string) (server.Identity, error) {
		if strings.HasPrefix(token, "crash") {
			panic("cannot read " + token)
		}
		identity, known := identities[token]
		if !known && token != "" {
			return identity, errors.New("sign in again")
		}
		return identity, nil
	}
}

func tell(t *testing.T, rig *servertest.Rig, roomID, name string, data any) {
	t.Helper()
	if err := rig.Message(roomID, name, data); err != nil {
		t.Fatal(err)
	}
}

func jsonOf(data room.Data) string {
	text, err := data.MarshalJSON()
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func decoded[T any](t *testing.T, data room.Data) (v T) {
	t.Helper()
	if err := data.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

func wantRefusal(t *testing.T, err error, code, says string) {
	t.Helper()
	if servertest.Code(err) != code || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %s with %q", err, code, says)
	}
}
