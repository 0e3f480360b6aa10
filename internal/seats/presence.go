package seats

import "time"

const (
	// AwayAfter is the silence after which a player is away, and their client starts to resume.
	AwayAfter = 1500 * time.Millisecond
	// GiveUpAfter is the silence after which the server closes a connection.
	GiveUpAfter = 10 * time.Second
)

// Presence follows one seat's connection, and says when the seat is forfeit.
type Presence struct {
	// Grace is how long the seat outlives its connection.
	Grace  time.Duration
	lost   bool
	lostAt time.Duration
}

// Connected says that the seat has a connection.
func (p *Presence) Connected() { p.lost = false }

// Lost says that it has none any more.
func (p *Presence) Lost(now time.Duration) { p.lost, p.lostAt = true, now }

// Away says whether the player is out of touch.
func (p *Presence) Away(silence time.Duration) bool { return p.lost || silence >= AwayAfter }

// GivesUp says whether the connection should be closed.
func (p *Presence) GivesUp(silence time.Duration) bool { return !p.lost && silence >= GiveUpAfter }

// Forfeit says whether the seat has waited long enough.
func (p *Presence) Forfeit(now time.Duration) bool { return p.lost && now-p.lostAt >= p.Grace }
