package ole

import (
	"encoding/binary"

	"porthole/internal/reader/document/older/codepage"
)

// Bytes is a little-endian structure. What lies past its end reads as zero or empty, as the later fields of an older version's record should.
type Bytes []byte

// From is the part that starts at an offset.
func (b Bytes) From(at int) Bytes {
	if at < 0 || at > len(b) {
		return nil
	}
	return b[at:]
}

// Part is at most size bytes at an offset.
func (b Bytes) Part(at, size int) Bytes {
	rest := b.From(at)
	return rest[:min(max(size, 0), len(rest))]
}

// U8 reads one byte.
func (b Bytes) U8(at int) int { return int(b.U64(at) & 0xFF) }

// U16 reads two bytes.
func (b Bytes) U16(at int) int { return int(b.U64(at) & 0xFFFF) }

// I16 reads two bytes with a sign.
func (b Bytes) I16(at int) int { return int(int16(b.U64(at))) }

// U32 reads four bytes.
func (b Bytes) U32(at int) int { return int(b.U64(at) & 0xFFFFFFFF) }

// U64 reads eight bytes.
func (b Bytes) U64(at int) uint64 {
	var word [8]byte
	copy(word[:], b.From(at))
	return binary.LittleEndian.Uint64(word[:])
}

// Units reads all as UTF-16 code units.
func (b Bytes) Units() []uint16 {
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(b[2*i:])
	}
	return units
}

// Wide reads all as UTF-16.
func (b Bytes) Wide() string { return codepage.Wide(b.Units()) }
