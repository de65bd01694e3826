package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"porthole/internal/text/markdown"
)

// door makes calls and says how much CPU the gateway has used. Ask reports errNotServed for work that the door does not offer.
type door struct {
	name string
	ask  func(call) (string, error)
	cpu  func() time.Duration
}

var errNotServed = errors.New("not served")

// timeDoors prints the gateway's CPU for an uncached call, in a table for each cache.
func timeDoors(o options) error {
	for _, withValkey := range []bool{false, true} {
		rows, err := timeRig(o, withValkey)
		if err != nil {
			return err
		}
		fmt.Printf("\nMilliseconds of CPU for a call, usual size / ten times that; Valkey: %v\n\n%s\n", withValkey, markdown.Table(rows))
	}
	return nil
}

func timeRig(o options, withValkey bool) ([][]string, error) {
	r, err := startRig(o, withValkey)
	if err != nil {
		return nil, err
	}
	defer r.stop()
	stdio, closeStdio, err := r.stdioDoor()
	if err != nil {
		return nil, err
	}
	defer closeStdio()
	doors := append(append([]door{stdio}, r.httpDoors()...), r.commandDoor())
	rows := [][]string{{""}}
	for _, d := range doors {
		rows[0] = append(rows[0], d.name)
	}
	var serial int64
	for _, kind := range kinds {
		cells := make([][]string, len(doors))
		for _, size := range []int{1, 10} {
			costs, err := r.timeKind(doors, kind, size, o.calls, &serial)
			if err != nil {
				return nil, err
			}
			for i, cost := range costs {
				cells[i] = append(cells[i], cost)
			}
		}
		row := []string{kind}
		for _, pair := range cells {
			row = append(row, strings.TrimPrefix(strings.Join(pair, " / "), "- / -"))
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// rounds is how often the doors take turns, so that a drift of the machine falls on all alike.
const rounds = 5

func (r *rig) timeKind(doors []door, kind string, size, calls int, serial *int64) ([]string, error) {
	if size > 1 {
		calls /= 3
	}
	if kind == "research" || kind == "crawl" {
		calls /= 20
	}
	samples := make([][]float64, len(doors))
	for range min(rounds, max(calls, 1)) {
		for i, d := range doors {
			n, before := max(calls/rounds, 1), d.cpu()
			var err error
			for made := 0; made < n && err == nil; made++ {
				*serial++
				name := subject(*serial, size)
				c := r.site.call(kind, name)
				var answer string
				answer, err = d.ask(c)
				if err == nil {
					err = c.check(name, answer)
				}
			}
			if err == nil {
				samples[i] = append(samples[i], (d.cpu()-before).Seconds()*1000/float64(n))
			} else if !errors.Is(err, errNotServed) {
				return nil, fmt.Errorf("%s through %s: %w", kind, d.name, err)
			}
		}
	}
	costs := slices.Repeat([]string{"-"}, len(doors))
	for i, s := range samples {
		slices.Sort(s)
		if len(s) > 0 {
			costs[i] = fmt.Sprintf("%.2f", s[len(s)/2])
		}
	}
	return costs, nil
}

func (r *rig) httpDoors() []door {
	cpu := func() time.Duration { return cpuOf(r.server) }
	doors := []door{
		{"MCP over HTTP", func(c call) (string, error) { return r.send("/mcp", c.jsonRPC()) }, cpu},
		{"REST", func(c call) (string, error) { return r.send("/v1/"+c.tool, c.arguments) }, cpu},
	}
	for _, name := range dropInDoors {
		doors = append(doors, door{"/" + name, func(c call) (string, error) {
			for path, body := range c.dropIns {
				if strings.HasPrefix(path, "/"+name) {
					return r.send(path, body)
				}
			}
			return "", errNotServed
		}, cpu})
	}
	return doors
}

func (r *rig) stdioDoor() (door, func(), error) {
	cmd := r.command("stdio")
	in, _ := cmd.StdinPipe()
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return door{}, nil, err
	}
	out := bufio.NewReader(pipe)
	exchange := func(message object) (string, error) {
		if err := json.NewEncoder(in).Encode(message); err != nil {
			return "", err
		}
		return out.ReadString('\n')
	}
	_, err := exchange(object{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": object{"protocolVersion": "2025-06-18"}})
	return door{"MCP on stdio", func(c call) (string, error) { return exchange(c.jsonRPC()) }, func() time.Duration { return cpuOf(cmd) }},
		func() { in.Close(); _, _ = io.Copy(io.Discard, out); _ = cmd.Wait() }, err
}

// commandDoor starts a process for each call, so its figures include start-up.
func (r *rig) commandDoor() door {
	var used time.Duration
	return door{"command line, with start-up", func(c call) (string, error) {
		args := []string{c.tool}
		for name, value := range c.arguments {
			args = append(args, fmt.Sprintf("--%s=%v", name, value))
		}
		cmd := r.command(args...)
		out, err := cmd.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return "", fmt.Errorf("%w: %s", err, exit.Stderr)
		}
		if err == nil {
			used += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
		return string(out), err
	}, func() time.Duration { return used }}
}
