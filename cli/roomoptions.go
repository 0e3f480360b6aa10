package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sametick/sametick/room"
)

// roomOptions is the JSON of an --options flag, or empty.
type roomOptions string

// parse returns the options for a room's header, and as a client gives them.
func (o roomOptions) parse() (data room.Data, plain any, err error) {
	if o == "" {
		return nil, nil, nil
	}
	if err = data.UnmarshalJSON([]byte(o)); err == nil {
		err = data.Decode(&plain)
	}
	if err != nil {
		return nil, nil, usagef(`--options is %.80q; it must be JSON, such as '{"mode": "duel"}': %w`, o, err)
	}
	return data, plain, nil
}

// open makes a room of a game with these options.
func (o roomOptions) open(game Game, header room.Header) (r *room.Room, err error) {
	if header.Options, _, err = o.parse(); err != nil {
		return nil, err
	}
	header.Sync = cmp.Or(header.Sync, game.sync)
	if r, err = room.New(game.New(), header); errors.Is(err, room.ErrOptions) {
		return nil, usagef("game %s: %w\nGive it other options with --options.", game.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("game %s: %w", game.Name, err)
	}
	return r, nil
}
