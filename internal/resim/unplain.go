package resim

import (
	"cmp"
	"strings"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// Unplain is something in a state that no snapshot can hold.
type Unplain struct {
	// Code is CodeHandle or CodeNotPlain.
	Code string
	Place
	Message string
}

// Explain takes the error of a snapshot of a game apart, before that game steps again.
func Explain(err error, game room.Game) Unplain {
	u := Unplain{Code: CodeNotPlain, Message: strings.TrimPrefix(err.Error(), "snapshot: ")}
	path, live := value.Refused(err)
	if live {
		u.Code = CodeHandle
	}
	if path == "" {
		return u
	}
	script, guest := game.(backstage.Guest)
	u.Field = ownPath(path, guest)
	if guest {
		u.Place = cmp.Or(inInstance(script, path), u.Place)
	}
	u.Message = strings.Replace(u.Message, "field "+path, u.String(), 1)
	return u
}

// inInstance says whose state a path of a script's snapshot leads to, and is zero if no behaviour's.
func inInstance(script backstage.Guest, path string) Place {
	// A message takes a scene's entity handle for the object that it is, so as one the state can still be read.
	encoded, _ := room.DataOf(script.State()) // if not, it has no instances
	p, _ := parse(encoded)
	for _, i := range p.instances {
		if field, within := strings.CutPrefix(path, i.path+"."); within {
			return Place{i.use, i.entity, field}
		}
	}
	return Place{}
}
