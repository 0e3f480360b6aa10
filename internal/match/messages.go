package match

import (
	"errors"
	"fmt"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

const (
	maxMessageData = 64 << 10
	maxMessages    = 256 // in a tick
)

// NewMessage checks and encodes what the host program tells a game.
func NewMessage(name string, data any) (room.Message, error) {
	if name == "" || len(name) > field.MaxName {
		return room.Message{}, fmt.Errorf("message %.80q: its name must be 1 to %d bytes long", name, field.MaxName)
	}
	encoded, err := (&value.Encoder{Limit: maxMessageData}).Append(nil, data)
	if err != nil {
		return room.Message{}, fmt.Errorf("message %q: %w", name, err)
	}
	return room.Message{Name: name, Data: encoded}, nil
}

// Message puts a message in the next frame.
func (m *Match[K]) Message(message room.Message) error {
	if len(m.messages) >= maxMessages {
		return errors.New("256 messages are already waiting for its next tick")
	}
	m.messages = append(m.messages, message)
	return nil
}
