package netcode

import (
	"errors"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// Limits on a player's commands.
const (
	maxCommandData   = 4 << 10
	commandsASecond  = 60
	commandBytesRate = 8 << 10 // a second
)

// What may wait its turn of one player's commands. A client that keeps to the
// rate stays below this through any outage that its seat survives.
const (
	maxWaitingCommands = 4096
	maxWaitingBytes    = 512 << 10
)

// CheckCommand holds a command to its limits, at both ends.
func CheckCommand(name string, data []byte) error {
	if name == "" || len(name) > field.MaxName || name[0] == '$' {
		return errors.New("its name must be 1 to 64 bytes long, and not start with $")
	}
	if len(data) > maxCommandData {
		return errors.New("its data is longer than 4 KiB")
	}
	node, err := value.Parse(data, value.MessageDepth)
	if err == nil && !node.Finite() {
		return errors.New("its data holds a number that is not finite")
	}
	return err
}

// CommandLimits lets through a second's worth of one player's commands at once, and then their rate.
type CommandLimits struct {
	commands, bytes float64 // used, and not yet earned back
	at              time.Duration
}

// Admit counts a command, or says which limit it is past.
func (l *CommandLimits) Admit(now time.Duration, name string, data []byte) error {
	if err := CheckCommand(name, data); err != nil {
		return err
	}
	if !l.take(now, len(data)) {
		return errors.New("a player may send 60 commands and 8 KiB a second")
	}
	return nil
}

func (l *CommandLimits) take(now time.Duration, size int) bool {
	earned := max(0, now-l.at).Seconds()
	l.commands, l.bytes, l.at = max(0, l.commands-earned*commandsASecond), max(0, l.bytes-earned*commandBytesRate), now
	if l.commands+1 > commandsASecond || l.bytes+float64(size) > commandBytesRate {
		return false
	}
	l.commands, l.bytes = l.commands+1, l.bytes+float64(size)
	return true
}

// Command is one that waits at the host.
type Command struct {
	room.Command
	// Number counts the client's commands from 1, the dropped ones too.
	Number int
	// After is the input that it follows.
	After int
	// Predicted says that the client has drawn launches for it.
	Predicted bool
}

// Hear takes a client's message of the kinds that every model has. Read gets what follows a
// command's first byte. If a command is dropped, Hear says why.
func (s *Seat) Hear(message []byte, read func(body []byte) (Command, bool)) (dropped string) {
	switch {
	case s.Going():
		return ""
	case len(message) == 1 && message[0] == MessageLeave:
		s.leaving = true
		return ""
	}
	if s.lastCommand++; s.commands.Len() >= maxWaitingCommands || s.commandBytes > maxWaitingBytes {
		s.Counts.CommandsShed++
		return "commands came far faster than 60 and 8 KiB a second"
	}
	if len(message) > 0 && message[0] == MessageCommand && !s.Join.Spectator {
		if c, ok := read(message[1:]); ok && CheckCommand(c.Name, c.Data) == nil {
			c.Data, c.Number, c.Skipped = slices.Clone(c.Data), s.lastCommand, s.lastCommand-s.lastQueued-1
			s.lastQueued, s.commandBytes = s.lastCommand, s.commandBytes+len(c.Data)
			s.commands.Push(c)
			return ""
		}
	}
	*s.badPackets++
	s.Counts.CommandsRefused++
	return "a command could not be read, or was past a limit"
}

// NextCommand takes the next command that may run in this tick, once the inputs up to
// applied have. When none is left of a client that has asked to leave, it leaves.
// Drained says that no input waits: those of a leaving client that have not come never will.
func (s *Seat) NextCommand(now time.Duration, applied int, drained bool) (next Command, ok bool) {
	if s.commands.Len() == 0 {
		if s.leaving {
			s.Leave(room.Left, "you left the room")
		}
		return next, false
	}
	next = *s.commands.At(0)
	if next.After > applied && (!s.leaving || !drained) || !s.limits.take(now, len(next.Data)) {
		return Command{}, false
	}
	s.Counts.CommandsRun++
	s.commandBytes -= len(next.Data)
	*s.commands.At(0) = Command{}
	s.commands.Drop(1)
	return next, true
}

// Hasten makes no waiting command follow a later input than this, which will never come.
func (s *Seat) Hasten(input int) {
	for i := range s.commands.Len() {
		s.commands.At(i).After = min(s.commands.At(i).After, input)
	}
}
