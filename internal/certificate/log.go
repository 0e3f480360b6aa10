package certificate

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"go.uber.org/zap/zapcore"
)

// zapToSlog puts certmagic's lines in the server's log.
type zapToSlog struct{ log *slog.Logger }

func (zapToSlog) Enabled(level zapcore.Level) bool { return level >= zapcore.InfoLevel }
func (zapToSlog) Sync() error                      { return nil }

func (z zapToSlog) With(fields []zapcore.Field) zapcore.Core {
	encoder := zapcore.NewMapObjectEncoder()
	for _, field := range fields {
		field.AddTo(encoder)
	}
	for _, key := range slices.Sorted(maps.Keys(encoder.Fields)) {
		z.log = z.log.With(key, encoder.Fields[key])
	}
	return z
}

func (z zapToSlog) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if z.Enabled(entry.Level) {
		return checked.AddCore(entry, z)
	}
	return checked
}

func (z zapToSlog) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	// Both count from 0 for information, and slog in fours.
	level := min(slog.Level(entry.Level)*slog.LevelWarn, slog.LevelError)
	z.With(fields).(zapToSlog).log.Log(context.Background(), level, "ACME: "+entry.Message)
	return nil
}
