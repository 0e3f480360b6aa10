// Package inputs reads the file of `run`, and plays it as a room's frames.
package inputs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
)

const (
	maxLine       = 1 << 20 // bytes
	byteOrderMark = "\ufeff"
)

// Lines scans a file in UTF-8, or in UTF-16 with a byte-order mark, with any line ends.
func Lines(file io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines)
	return lines
}

// Read checks a whole input file. An error starts with the file and the line.
func Read(name string, file io.Reader, config room.Config) (*Framer, error) {
	lines := Lines(file)
	story := story{name: name, config: config, players: map[string]*part{}}
	var actions []action
	number := 1
	for ; lines.Scan(); number++ {
		// Files that were joined have a mark in their midst.
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte(byteOrderMark)))
		if len(text) == 0 {
			continue
		}
		a, err := parseAction(text, config.Inputs)
		if err != nil {
			return nil, story.at(number, err)
		}
		if err := story.add(a, number); err != nil {
			return nil, err
		}
		actions = append(actions, a)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, story.at(number, fmt.Errorf("the line is longer than %d bytes; put one object on each line", maxLine))
	case err != nil:
		return nil, fmt.Errorf("--inputs must be a file of JSON Lines: %w", err)
	}
	return &Framer{actions: actions}, story.endTick()
}

// splitLines ends a line at LF, CRLF or a lone CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	i := bytes.IndexAny(data, "\r\n")
	if i < 0 || data[i] == '\n' || i == len(data)-1 || data[i+1] == '\n' {
		return bufio.ScanLines(data, atEOF)
	}
	return i + 1, data[:i], nil
}

// story checks that a file's actions could have happened in a real room.
type story struct {
	name    string
	config  room.Config
	players map[string]*part
	tick    int
	seated  int
	joins   []int // the lines on which players joined in this tick
}

// part is what one player has done so far, in ticks.
type part struct {
	joined, commanded, left int
	limits                  netcode.CommandLimits
}

func (s *story) at(line int, err error) error { return fmt.Errorf("%s:%d: %w", s.name, line, err) }

func (s *story) add(a action, line int) error {
	if a.tick < s.tick {
		return s.at(line, fmt.Errorf("tick %d comes after tick %d; sort the lines by tick", a.tick, s.tick))
	}
	if a.tick > s.tick {
		if err := s.endTick(); err != nil {
			return err
		}
		s.tick = a.tick
	}
	if a.message != nil {
		return nil
	}
	p := s.players[a.player]
	if p == nil {
		p = &part{joined: a.tick}
		s.players[a.player], s.joins = p, append(s.joins, line)
	}
	if err := s.act(p, a); err != nil {
		return s.at(line, err)
	}
	return nil
}

// act refuses, among the rest, what a leave would silently undo: leaves come first in a tick.
func (s *story) act(p *part, a action) error {
	switch {
	case p.left > 0:
		return fmt.Errorf("player %q left at tick %d, and an id is never used again; choose another", a.player, p.left)
	case a.leaves && p.joined == a.tick:
		return fmt.Errorf("player %q leaves at tick %d, and has not joined before it; check the id, or leave later", a.player, a.tick)
	case a.leaves && p.commanded == a.tick:
		return fmt.Errorf("player %q leaves at tick %d, before their command of that tick would run; leave later", a.player, a.tick)
	case a.leaves:
		p.left = a.tick
		s.seated--
	case a.command != nil:
		// The period is rounded up, so that commands at just the allowed rate pass.
		hz := time.Duration(s.config.TickHz)
		now := time.Duration(a.tick) * ((time.Second + hz - 1) / hz)
		if err := p.limits.Admit(now, a.command.Name, a.command.Data); err != nil {
			return fmt.Errorf("command %.80q is refused: %w", a.command.Name, err)
		}
		p.commanded = a.tick
	}
	return nil
}

// endTick seats the tick's new players, once its leaves have freed their seats.
func (s *story) endTick() error {
	if free := s.config.MaxPlayers - s.seated; len(s.joins) > free {
		return s.at(s.joins[free], fmt.Errorf("this player finds all %d seats taken at tick %d; have another leave first", s.config.MaxPlayers, s.tick))
	}
	s.seated, s.joins = s.seated+len(s.joins), nil
	return nil
}
