package moba

// Weapon is what struck, or what was refused. A hero's are named after their commands.
type Weapon string

// The weapons.
const (
	Shoot  Weapon = "shoot"
	Cast   Weapon = "cast"
	Minion Weapon = "minion"
	Tower  Weapon = "tower"
)

// Blow names the two sides of an event. Only teams that see the target hear of it.
type Blow struct {
	// AttackerID is empty for a team that does not see the attacker.
	AttackerID string `json:"attackerId"`
	TargetID   string `json:"targetId"`
}

// Hit is the event of a weapon that has reached a unit.
type Hit struct {
	Blow
	Weapon Weapon
}

// DamageApplied follows each Hit. HP is what the target has left.
type DamageApplied struct {
	Blow
	Damage, HP float32
}

// Death follows the damage that leaves a unit with nothing.
type Death struct {
	Blow
	Kind string
}

// Shot is the event of a hero's shot, hit or miss, for the teams that see the hero.
type Shot struct {
	AttackerID               string `json:"attackerId"`
	X, Y, DirX, DirY, Length float32
}

// ShootRejected tells a player why their "shoot" or "cast" did nothing.
type ShootRejected struct {
	Weapon Weapon
	Reason Refusal
}

// CommandRejected does so for any other command.
type CommandRejected struct{ Reason Refusal }

// Refusal is why a command did nothing.
type Refusal string

// The refusals.
const (
	Malformed  Refusal = "malformed"
	WrongPhase Refusal = "phase"
	Dead       Refusal = "dead"
	Stunned    Refusal = "stunned"
	Cooling    Refusal = "cooldown"
	TooDear    Refusal = "gold"
	// NoTarget is one answer for a friend, for nobody and for an enemy out of range, so it cannot probe the fog.
	NoTarget Refusal = "target"
)
