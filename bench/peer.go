package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

const peerScript = "run.sh"

// findPeer returns the script's path, which is empty if no folder was named.
func findPeer(folder string) (string, error) {
	if folder == "" {
		return "", nil
	}
	script := filepath.Join(folder, peerScript)
	if _, err := os.Stat(script); err != nil {
		return "", fmt.Errorf("--peer must be the folder that holds the peer's %s: %w", peerScript, err)
	}
	return filepath.Abs(script)
}

// runPeer leaves the warm-up and the checks to the script, which prints nothing for an invalid run.
func runPeer(ctx context.Context, r *rig, _ results) (figures, error) {
	if r.peer == "" {
		return nil, fmt.Errorf("%w: give the folder of its %s with --peer or SAMETICK_PEER", errAbsent, peerScript)
	}
	script, err := start(ctx, "bash", r.peer, strconv.Itoa(usualPlayers), strconv.Itoa(int(r.duration.Seconds())))
	if err != nil {
		return nil, err
	}
	defer script.end()
	result, err := script.await("")
	if err != nil {
		return nil, err
	}
	measured := figures{}
	return measured, result.copyInto(measured, map[string]string{
		cpuAPlayer: "cpu_us_per_player_s", playersACore: "players_per_core", residentMiB: "rss_mb", lateMs: "tick_late_p99_ms",
		bytesDown: "down_bytes_per_player_s", bytesUp: "up_bytes_per_player_s", inputRate: "inputs_per_player_s",
	})
}
