package main

import (
	"os"
	"strconv"
)

func knob(name string, v float32) float32 {
	if f, err := strconv.ParseFloat(os.Getenv(name), 32); err == nil {
		return float32(f)
	}
	return v
}
