package main

import (
"fmt"
"math"
"porthole/internal/extract/choose"
	"os"
	"strconv"
)

func knob(name string, v float32) float32 {
	if f, err := strconv.ParseFloat(os.Getenv(name), 32); err == nil {
		return float32(f)
	}
	return v
}

var pl [2]float64
var pf, pn float64
var calls int

func probe(m *choose.Model, held []*example) {
	for _, e := range held {
		e.Describe(&m.Lexicon)
		c1 := e.Chances(m.First)
		e.Relate(c1)
		c2 := e.Chances(m.Second)
		var r, g, t float64
		all := true
		for i, w := range e.weight {
			all = all && w > 0
		_ = i }
		if !all { continue }
		for i, w := range e.weight {
			y := float64(e.label[i])
			for k, c := range []float32{c1[i], c2[i]} {
				p := max(1e-4, min(1-1e-4, float64(c)))
				pl[k] -= float64(w) * (y*math.Log(p) + (1-y)*math.Log(1-p))
			}
			l := float64(e.Blocks[i].Length)
			t += y * l
			k := float64(choose.Logistic(25 * (c2[i] - 0.45)))
			g += l * k
			r += y * l * k
		}
		pf += 2 * r / (g + t + 1e-9)
		pn++
	}
	if calls++; calls == 5 {
		fmt.Printf("loss1 %.4f loss2 %.4f f %.4f\n", pl[0]/pn, pl[1]/pn, pf/pn)
	}
}
