package kcc

import "slices"

// heldFrames is how long a human of the crowd keeps an input.
const heldFrames = 8

// CrowdResult is what [RunCrowd] found.
type CrowdResult struct {
	// Checksum is of every body on every frame.
	Checksum uint32 `json:"checksum"`
	Players  int    `json:"players"`
	Frames   int    `json:"frames"`
	// HumanInputSlots are every fourth, from the first. Their inputs come from the seed alone, as if from a network.
	HumanInputSlots int `json:"humanInputSlots"`
	// BotInputSlots are the others, whose inputs also depend on their bodies.
	BotInputSlots int `json:"botInputSlots"`
	// PredictionCorrections are the steps after the restore in which repeating a
	// human's last input would have given another body.
	PredictionCorrections int `json:"predictionCorrections"`
	// RollbackEquivalent says that, restored and run again in reverse order, the crowd gave the same checksum.
	RollbackEquivalent bool `json:"rollbackEquivalent"`
}

type crowdSlot struct {
	body      Body2D
	key, hash uint32
}

// RunCrowd is a fixture that checks determinism. It runs a crowd of 2D controllers
// in a world of its own, then restores them to the start of restoreFrame, and runs them again.
func RunCrowd(players, frames, seed, restoreFrame int) CrowdResult {
	between("crowd players", players, 0, 100_000)
	between("crowd frames", frames, 0, 1_000_000)
	integer("crowd seed", seed)
	between("crowd restoreFrame", restoreFrame, 0, frames)
	world := &World{
		MaxX: 240, MaxY: 120, Walls: []float64{120},
		Slopes:          []Slope{{"up", 20, 50, 0, 0.5}, {"down", 50, 65, 15, -1}},
		Steps:           []Step{{ID: "kerb", X: 140, Height: 2}},
		MovingPlatforms: []MovingPlatform{{"ferry", 130, 160, 30, 1, 0, 60, 0}, {"lift", 80, 105, 0, 0, 1, 50, 10}},
		OneWayPlatforms: []Platform{{"shelf", 190, 230, 20}},
	}
	crowd := make([]crowdSlot, players)
	for i := range crowd {
		key := fold(fold(1, uint32(seed)), uint32(i))
		crowd[i] = crowdSlot{body: Body2D{X: int(key % 240), Y: 40}, key: key}
	}
	result := CrowdResult{Players: players, Frames: frames, HumanInputSlots: (players + 3) / 4}
	run := func(slots []crowdSlot, from, to int, again bool) {
		for frame := from; frame < to; frame++ {
			for i := range slots {
				if again {
					i = players - 1 - i
				}
				slot, human := &slots[i], i%4 == 0
				before, input := slot.body, botInput(slot, frame)
				if human {
					input = humanInput(slot.key, frame)
				}
				slot.body = Step2D(before, input, world, frame, nil).Body
				slot.hash = foldBody(slot.hash, slot.body)
				if again && human && frame%heldFrames == 0 {
					guessed := Step2D(before, humanInput(slot.key, frame-heldFrames), world, frame, nil).Body
					if foldBody(0, guessed) != foldBody(0, slot.body) {
						result.PredictionCorrections++
					}
				}
			}
		}
	}
	run(crowd, 0, restoreFrame, false)
	restored := slices.Clone(crowd)
	run(crowd, restoreFrame, frames, false)
	run(restored, restoreFrame, frames, true)

	result.Checksum, result.BotInputSlots = checksumOf(crowd), players-result.HumanInputSlots
	result.RollbackEquivalent = checksumOf(restored) == result.Checksum
	return result
}

func checksumOf(slots []crowdSlot) (hash uint32) {
	for _, slot := range slots {
		hash = fold(hash, slot.hash)
	}
	return hash
}

func humanInput(key uint32, frame int) Input2D {
	word := fold(key, uint32(frame/heldFrames))
	return Input2D{int(word%7) - 3, word>>8%4 == 0, word>>16%4 == 0}
}

// botInput keeps a bot's speed until something stops it.
func botInput(slot *crowdSlot, frame int) Input2D {
	word := fold(slot.key, uint32(frame))
	input := Input2D{MoveX: slot.body.VX, JumpPressed: word>>8%32 == 0}
	if input.MoveX == 0 {
		input.MoveX = int(word%7) - 3
	}
	return input
}

func foldBody(hash uint32, b Body2D) uint32 {
	flags := b.CoyoteFrames<<8 | b.JumpBufferFrames<<4 | (b.WallSlideSide+1)<<2
	if b.Grounded {
		flags |= 2
	}
	if b.PlatformID != "" {
		flags |= 1
	}
	return fold(fold(hash, uint32(b.X<<16|b.Y)), uint32(b.VY<<20|b.VX&15<<16|flags))
}
