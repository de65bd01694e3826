package app

import (
	"io"
	"log/slog"
)

// LogConfig shapes the log.
type LogConfig struct {
	Level  string `env:"PORTHOLE_LOG_LEVEL" default:"info" enum:"debug,info,warn,error" help:"How much is logged. Only debug shows errors' messages and causes, which can name a page or a query."`
	Format string `env:"PORTHOLE_LOG_FORMAT" default:"text" enum:"text,json" help:"Lines of key=value pairs, or of JSON."`
}

// Start sends the log to out. Quiet leaves only errors, unless the level is debug.
func (c LogConfig) Start(out io.Writer, quiet bool) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(c.Level)) // the enum admits only its words
	if quiet && level != slog.LevelDebug {
		level = slog.LevelError
	}
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewTextHandler(out, options)
	if c.Format == "json" {
		handler = slog.NewJSONHandler(out, options)
	}
	slog.SetLogLoggerLevel(slog.LevelDebug) // net/http's own lines can quote what a site sent
	slog.SetDefault(slog.New(handler))
}
