package client

import "github.com/sametick/sametick/sim/collide"

// PredictionStatus says whether the own body is predicted. If not, it is drawn
// like any other, a round trip late.
type PredictionStatus struct {
	Active bool
	// Reason is why not: "spectator", "disabled", "no_preset", "no_body",
	// "world_loading" or "world_mismatch".
	Reason string
	// World and RoomWorld are the hashes of the session's world and of the room's.
	World, RoomWorld uint32
}

// Prediction is how the prediction stands now.
func (s *Session) Prediction() PredictionStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	world, roomHash := s.core.World()
	reason := s.core.Unpredicted()
	return PredictionStatus{Active: reason == "", Reason: reason, World: world.Hash(), RoomWorld: roomHash}
}

// World is the one that the session was given, or else the room's. After a restart
// it is the new one by the time that "$restart" is heard. Nil is an empty one.
func (s *Session) World() *collide.World {
	s.mu.Lock()
	defer s.mu.Unlock()
	world, _ := s.core.World()
	return world
}

// SetWorld gives the session a world, in place of the server's from now on. Its
// body is predicted only while that equals the room's.
func (s *Session) SetWorld(world *collide.World) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.core.SetWorld(world)
}
