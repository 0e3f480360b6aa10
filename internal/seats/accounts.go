package seats

import "time"

// GuestPrefix starts each guest's UID, and no account's.
const GuestPrefix = "guest:"

// SecondLogin is how a seat ends when its account signs in again.
var SecondLogin = &Refusal{CodeSuperseded, "your account has signed in somewhere else"}

// SeatOf returns the newest seat for a player that an account holds or is promised, or nil.
func (t *Table[R]) SeatOf(now time.Duration, uid string) *Seat[R] {
	t.expire(now)
	return t.accounts[uid]
}

// Connected says that the seat has had a connection, so that its room knows of it.
func (s *Seat[R]) Connected() bool { return s.connected > 0 }

func (t *Table[R]) enroll(seat *Seat[R]) {
	if seat.Join.Guest || seat.Join.Spectator {
		return
	}
	if t.accounts[seat.Join.UID] == nil && t.OnAccount != nil {
		t.OnAccount(seat.Join.UID, true)
	}
	t.accounts[seat.Join.UID] = seat
}

func (t *Table[R]) strike(seat *Seat[R]) {
	if t.accounts[seat.Join.UID] != seat {
		return
	}
	if delete(t.accounts, seat.Join.UID); t.OnAccount != nil {
		t.OnAccount(seat.Join.UID, false)
	}
}

// HandOver grants a seat to a second login, under a new token. The old token and its tickets stop working.
func (t *Table[R]) HandOver(now time.Duration, seat *Seat[R]) Grant {
	t.void(now, seat, SecondLogin)
	t.issueToken(seat)
	seat.granted++
	return t.grant(now, seat, seat.granted)
}
