package egress

import (
	"crypto/tls"
	"errors"
	"net"
)

// Failure is the kind of a network error. Each client words it for its own reader.
type Failure int

// The kinds.
const (
	Broken Failure = iota // the answer broke off or was garbled
	NoSuchHost
	LookupFailed
	BadCertificate
	HandshakeFailed
	TimedOut
	Refused // no connection was made
)

// FailureOf sorts the error of a request.
func FailureOf(err error) Failure {
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	network, isNetwork := errors.AsType[net.Error](err)
	operation, isOperation := errors.AsType[*net.OpError](err)
	switch {
	case isLookup && lookup.IsNotFound:
		return NoSuchHost
	case isLookup:
		return LookupFailed
	case badCertificate:
		return BadCertificate
	case notTLS, isOperation && operation.Op == "remote error":
		return HandshakeFailed
	case isNetwork && network.Timeout():
		return TimedOut
	case isOperation && operation.Op == "dial":
		return Refused
	}
	return Broken
}
