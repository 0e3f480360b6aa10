package main

import (
	"fmt"

	"github.com/sametick/sametick/internal/workload/crowded"
)

// growthTable sets a crowded room beside a smaller one. A player who sees so many times as much may cost that many
// times the CPU, and a fifth more.
func growthTable() table {
	const slack = 1.2
	t := table{title: "Rooms in which all see all, on UDP", peer: "the smaller"}
	grow := func(game, what string, small, large int, players func(size int) int) {
		name := func(size int) string { return fmt.Sprintf("%s-%d", game, size) }
		play := func(size int) enginePlay {
			return enginePlay{program: bigRoomsProgram, game: name(size), transport: udp, players: players(size)}
		}
		label := func(figure string, size int) string { return fmt.Sprintf("%s: %d %s", figure, size, what) }
		smaller, bound := source{name(small), cpuAPlayer}, slack*float64(large)/float64(small)
		t.cases = append(t.cases, benchCase{name: name(small), run: play(small).run}, benchCase{name: name(large), needs: name(small), run: play(large).run})
		t.rows = append(t.rows,
			row{label: label("CPU a player-second, µs", small), own: smaller},
			row{label: label("CPU a player-second, µs", large), own: source{name(large), cpuAPlayer}, peer: smaller,
				reach: goal{text: fmt.Sprintf("at most %.3g×", bound), bound: bound, times: smaller}},
			row{label: label("Bytes down a player-second", small), own: source{name(small), bytesDown}},
			row{label: label("Bytes down a player-second", large), own: source{name(large), bytesDown}},
			row{label: label("Memory, MiB", large), own: source{name(large), residentMiB}, decimals: 1},
		)
	}
	grow("melee", "players", 64, 256, func(seats int) int { return seats })
	grow("herd", "moving entities", 1000, 10_000, func(int) int { return crowded.HerdPlayers })
	return t
}
