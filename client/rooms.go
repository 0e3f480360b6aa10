package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/room"
)

const maxPage = 16 << 20

// ListOptions say whose rooms to look at. Each may be left out.
type ListOptions struct {
	// URLs, Game, Filter and HTTPClient are as in [Options].
	URLs       []string
	Game       string
	Filter     any
	HTTPClient *http.Client
	// Limit is the size of a page, up to 100. The default is 20.
	Limit int
	// After is the Next of the page before.
	After string
}

// RoomListing is an open room. Its ID or Code joins it, as Options.Room.
type RoomListing struct {
	ID, Code, Game string
	// Players counts the seats that are held or promised.
	Players, MaxPlayers int
	Locked              bool
	Metadata            room.Data
}

// RoomPage is some rooms, the oldest first. Next is empty on the last.
type RoomPage struct {
	Rooms []RoomListing
	Next  string
}

// ListRooms returns a game's rooms that are not private and have no key. A refusal is an [*Error].
func ListRooms(ctx context.Context, options ListOptions) (RoomPage, error) {
	return query(ctx, "", options)
}

// FindRoom looks any room up by its id or code. If there is none, the [*Error] has the code "unknown_room".
func FindRoom(ctx context.Context, idOrCode string, options ListOptions) (RoomListing, error) {
	page, err := query(ctx, idOrCode, options)
	if err != nil {
		return RoomListing{}, err
	}
	if idOrCode == "" || len(page.Rooms) == 0 {
		return RoomListing{}, &Error{seats.CodeUnknownRoom, fmt.Sprintf("there is no room %.64q; it may have closed", idOrCode)}
	}
	return page.Rooms[0], nil
}

func query(ctx context.Context, name string, options ListOptions) (page RoomPage, err error) {
	j, err := newJoiner(Options{URLs: options.URLs, HTTPClient: options.HTTPClient})
	if err != nil {
		return page, err
	}
	q := seats.Query{Game: options.Game, Room: name, Limit: options.Limit, After: options.After}
	if options.Filter != nil {
		if q.Filter, err = room.DataOf(options.Filter); err != nil {
			return page, fmt.Errorf("the filter: %w", err)
		}
	}
	_, err = j.inTurn(ctx, true, func(ctx context.Context, address *url.URL) error {
		return j.post(ctx, address.JoinPath("..", "rooms"), q, maxPage, &page, func() bool { return page.Rooms != nil })
	})
	if refusal, ok := errors.AsType[*seats.Refusal](err); ok {
		return RoomPage{}, (*Error)(refusal)
	} else if err != nil {
		return RoomPage{}, &Error{session.CodeUnreachable, err.Error()}
	}
	return page, nil
}
