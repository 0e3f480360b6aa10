package transport

// Traffic counts the packets that a server's connections carried, and their bytes without any transport's own.
type Traffic struct{ PacketsIn, BytesIn, PacketsOut, BytesOut uint64 }

// In counts a packet from a peer.
func (t *Traffic) In(packet []byte) {
	t.PacketsIn, t.BytesIn = t.PacketsIn+1, t.BytesIn+uint64(len(packet))
}

// Out counts a packet to a peer.
func (t *Traffic) Out(packet []byte) {
	t.PacketsOut, t.BytesOut = t.PacketsOut+1, t.BytesOut+uint64(len(packet))
}
