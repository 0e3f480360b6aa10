package authority

import (
	"errors"
	"time"
)

// CommandLimits holds one player's commands to what a client may send.
type CommandLimits struct{ meter meter }

// Admit counts a command, or says which limit it is past.
func (l *CommandLimits) Admit(now time.Duration, name string, data []byte) error {
	if err := checkCommand(name, data); err != nil {
		return err
	}
	if !l.meter.take(now, len(data)) {
		return errors.New("a player may send 60 commands and 8 KiB a second")
	}
	return nil
}
