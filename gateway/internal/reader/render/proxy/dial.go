package proxy

import (
	"context"
	"net"

	"porthole/internal/base/fault"
	"porthole/internal/web/guard"
)

// dial connects for the page, and keeps the reason when it cannot: the browser
// learns only that a connection failed.
func (p *Proxy) dial(hostPort string) (net.Conn, error) {
	p.mu.Lock()
	p.dials++
	page, from, admitted := p.page, p.rights(hostPort), p.dials <= p.page.MaxConnections
	p.mu.Unlock()
	if !admitted {
		return nil, fault.New(fault.TooLarge, "The page opens more than %d connections.", page.MaxConnections)
	}
	conn, err := p.guard.Dial(p.ctx, hostPort, from)
	if err == nil {
		context.AfterFunc(p.ctx, func() { conn.Close() })
		err = p.register(hostPort, conn)
	}
	p.note(hostPort, err)
	if err != nil {
		return nil, err
	}
	return metered{conn, page.Spend}, nil
}

// rights is the origin as which hostPort is dialled. The caller holds the lock.
func (p *Proxy) rights(hostPort string) guard.Origin {
	if origin, known := p.origins[hostPort]; known && origin == guard.Public {
		return guard.Public
	}
	return p.page.From
}

func (p *Proxy) register(hostPort string, conn net.Conn) error {
	if p.guard.OriginOf(conn) == guard.Public {
		p.Restrict(hostPort)
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.rights(hostPort) == guard.Public { // trust ended during the dial
		conn.Close()
		return fault.New(fault.PrivateAddress, "A public page leads to a private address, so it was not followed.")
	}
	p.origins[hostPort], p.private[conn] = guard.Direct, hostPort
	return nil
}

func (p *Proxy) note(hostPort string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures[hostPort] = err
}

// Failure is why the latest connection to hostPort failed, or nil.
func (p *Proxy) Failure(hostPort string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[hostPort]
}

// Origin is Direct if all that hostPort has served came from an allowed private address.
func (p *Proxy) Origin(hostPort string) guard.Origin {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.origins[hostPort]
}

// Restrict makes hostPort reachable at public addresses only.
func (p *Proxy) Restrict(hostPort string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.origins[hostPort] = guard.Public
	p.cut()
}

// Demote ends the page's right to reach anything private.
func (p *Proxy) Demote() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.page.From = guard.Public
	p.cut()
}

// cut closes the private connections that could no longer be opened, since the browser would reuse them.
func (p *Proxy) cut() {
	for conn, hostPort := range p.private {
		if p.rights(hostPort) == guard.Public {
			conn.Close()
			delete(p.private, conn)
		}
	}
}

// metered charges what passes over a connection to the page.
type metered struct {
	net.Conn
	spend func(int) error
}

func (m metered) Read(b []byte) (int, error) {
	n, err := m.Conn.Read(b)
	if refusal := m.spend(n); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func (m metered) Write(b []byte) (int, error) {
	if err := m.spend(len(b)); err != nil {
		return 0, err
	}
	return m.Conn.Write(b)
}
