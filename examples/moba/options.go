package moba

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sametick/sametick/room"
)

// options come from whoever makes the room, so each has a range. Any may be left out.
type options struct {
	Mode      string
	TowerHP   *int `json:"towerHp"`
	Seconds   *int // the time limit
	Countdown *int // seconds
}

// rules are the options, checked.
type rules struct {
	mode              string
	seats, towerHP    int
	length, countdown int
}

func readRules(data room.Data) (rules, error) {
	var o options
	if err := data.DecodeStrict(&o); err != nil {
		return rules{}, err
	}
	var problems []error
	within := func(name string, given *int, usual, least, most int) int {
		if given == nil {
			return usual
		}
		if *given < least || *given > most {
			problems = append(problems, fmt.Errorf("%s is %d; it must be from %d to %d", name, *given, least, most))
		}
		return *given
	}
	r := rules{
		mode:      cmp.Or(o.Mode, "teams"),
		towerHP:   within("towerHp", o.TowerHP, 1500, 10, 100_000),
		length:    within("seconds", o.Seconds, 300, 5, 3600) * second,
		countdown: within("countdown", o.Countdown, 5, 1, 60) * second,
	}
	if r.seats = map[string]int{"teams": 10, "duel": 2}[r.mode]; r.seats == 0 {
		problems = append(problems, fmt.Errorf("mode is %.40q; choose from teams, duel", r.mode))
	}
	return r, errors.Join(problems...)
}
