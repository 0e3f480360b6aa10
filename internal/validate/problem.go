package validate

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/room"
)

// The severities. Only an error fails a game.
const (
	Error   = "error"
	Warning = "warning"
)

// Problem is one finding.
type Problem struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Tick     int    `json:"tick,omitempty"`
	Behavior string `json:"behavior,omitempty"`
	Entity   string `json:"entity,omitempty"`
	Field    string `json:"field,omitempty"`

	// about tells apart problems that have one code and place.
	about string
}

func (p Problem) repeats(q Problem) bool {
	return p.Severity == q.Severity && p.Code == q.Code && p.File == q.File && p.Line == q.Line && p.about == q.about
}

func (p Problem) String() string {
	place := ""
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d: ", p.File, p.Line)
	} else if p.File != "" {
		place = p.File + ": "
	}
	return fmt.Sprintf("%s%s: %s [%s]", place, p.Severity, p.Message, p.Code)
}

var sourcePattern = regexp.MustCompile(`^(.*?):(\d+)(?::\d+)?$`)

// at places a problem at a file:line, or a file.
func (p Problem) at(source string) Problem {
	p.File = source
	if parts := sourcePattern.FindStringSubmatch(source); parts != nil {
		p.File = parts[1]
		p.Line, _ = strconv.Atoi(parts[2])
	}
	return p
}

func faultProblem(f room.Fault) Problem {
	message := fmt.Sprintf("fault in %s at tick %d: %s", f.Hook, f.Tick, f.Message)
	return Problem{Severity: Error, Code: "fault", Tick: f.Tick, Message: message}.at(f.Source)
}

// stateProblem is for a state that the engine refused. A stored handle has a code of its own.
func stateProblem(u resim.Unplain, code string, tick int) Problem {
	p := Problem{Severity: Error, Code: code, Tick: tick, Message: u.Message}.in(u.Place)
	if u.Code == resim.CodeHandle {
		p.Code = u.Code
	}
	if tick > 0 {
		p.Message = fmt.Sprintf("at tick %d, %s", tick, p.Message)
	}
	return p
}

func (p Problem) in(place resim.Place) Problem {
	p.Behavior, p.Entity, p.Field = place.Behavior, place.Entity, place.Field
	return p
}
