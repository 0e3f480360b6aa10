package kcc

const maxPitch = 89

// Aim is a view, in whole degrees.
type Aim struct {
	Yaw   int // in [0, 360)
	Pitch int // in [-89, 89]
	// OriginX and OriginY are the game's own. A step copies them.
	OriginX, OriginY float64
	// Recoil is what the last step added to the yaw. Half of it came off the pitch.
	Recoil int
}

// AimInput is one frame's, in whole degrees.
type AimInput struct {
	YawDelta, PitchDelta int
	Fire                 bool
}

// AimOptions tune [StepAim].
type AimOptions struct {
	// MaxRecoil is the most that a shot gives, up to 360; 5 by default. The least is 1, but 0 turns recoil off.
	MaxRecoil *int
	// RecoilDecay is taken from the recoil on each frame without a shot; 1 by default.
	RecoilDecay *int
}

// StepAim turns a view by one frame's look input and recoil. The options may be nil.
func StepAim(aim Aim, input AimInput, seed, frame int, options *AimOptions) Aim {
	integer("aim input.yawDelta", input.YawDelta)
	integer("aim yaw", aim.Yaw)
	integer("aim input.pitchDelta", input.PitchDelta)
	integer("aim pitch", aim.Pitch)
	integer("aim seed", seed)
	integer("aim frame", frame)
	o := orElse(options, AimOptions{})
	most := between("aim maxRecoil", orElse(o.MaxRecoil, 5), 0, 360)
	decay := named("aim recoilDecay").count(orElse(o.RecoilDecay, 1), 0)

	aim.Recoil = max(0, between("aim recoil", aim.Recoil, 0, 360)-decay)
	if most == 0 {
		aim.Recoil = 0
	} else if input.Fire {
		aim.Recoil = remainder(seed*31+frame*17, most) + 1
	}
	aim.Yaw = remainder(aim.Yaw+input.YawDelta+aim.Recoil, 360)
	aim.Pitch = min(max(aim.Pitch+input.PitchDelta-aim.Recoil/2, -maxPitch), maxPitch)
	return aim
}

// remainder is never negative.
func remainder(value, divisor int) int { return (value%divisor + divisor) % divisor }
