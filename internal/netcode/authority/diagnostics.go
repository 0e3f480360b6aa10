package authority

// Diagnostics counts what became of a player's inputs and commands. server.Player describes them.
type Diagnostics struct {
	InputsApplied, InputsNeutral, InputsShed, InputsRefused int
	CommandsRun, CommandsShed, CommandsRefused              int
}

// Diagnostics are the player's, over all their connections.
func (p *Peer) Diagnostics() Diagnostics { return p.counts }

// Player is what clients know of the player. It is zero for a spectator, and before the join.
func (p *Peer) Player() Player { return p.told }
