package testkit

import (
	"net"
	"testing"
	"time"
)

// SlowLink stands for a network between two machines: it listens on loopback, and passes
// everything to and from address after a delay, at so many bytes a second.
func SlowLink(t testing.TB, address string, delay time.Duration, speed int) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				near.Close()
				continue
			}
			go carry(far, near, delay, speed)
			go carry(near, far, delay, speed)
		}
	}()
	return listener.Addr().String()
}

func carry(to, from net.Conn, delay time.Duration, speed int) {
	type packet struct {
		bytes   []byte
		arrives time.Time
	}
	packets := make(chan packet, 1024)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.arrives))
			_, _ = to.Write(p.bytes) // the other side may have left
		}
	}()
	defer close(packets)
	buffer := make([]byte, 256<<10)
	for free := time.Now(); ; {
		n, err := from.Read(buffer)
		if now := time.Now(); free.Before(now) {
			free = now
		}
		free = free.Add(time.Duration(n) * time.Second / time.Duration(speed))
		packets <- packet{append([]byte(nil), buffer[:n]...), free.Add(delay)}
		if err != nil {
			return
		}
	}
}
