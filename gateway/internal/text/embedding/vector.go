package embedding

import "math"

// Vector is a direction, kept in a byte for each dimension. The zero Vector is like nothing.
type Vector struct {
	values []int8
	// scale brings values to unit length.
	scale float32
}

// Unit gives the direction of values.
func Unit(values []float32) Vector { return unit(appendRounded(nil, values)) }

// appendRounded stretches values so that the largest fills a byte.
func appendRounded(rounded []int8, values []float32) []int8 {
	largest := math.SmallestNonzeroFloat32
	for _, v := range values {
		if size := math.Abs(float64(v)); size > largest {
			largest = size
		}
	}
	stretch := math.MaxInt8 / largest
	for _, v := range values {
		rounded = append(rounded, int8(math.RoundToEven(float64(v)*stretch)))
	}
	return rounded
}

func unit(values []int8) Vector {
	return Vector{values, float32(1 / math.Sqrt(float64(max(dot(values, values), 1))))}
}

// Dot is the cosine of two vectors. It is 0 for those of different models' lengths.
func (v Vector) Dot(w Vector) float32 {
	if len(v.values) != len(w.values) {
		return 0
	}
	return float32(dot(v.values, w.values)) * (v.scale * w.scale)
}

func dot(a, b []int8) int32 {
	var even, odd int32
	b = b[:len(a)]
	i := 0
	for ; i+8 <= len(a); i += 8 {
		x, y := (*[8]int8)(a[i:i+8:i+8]), (*[8]int8)(b[i:i+8:i+8])
		even += int32(x[0])*int32(y[0]) + int32(x[2])*int32(y[2]) + int32(x[4])*int32(y[4]) + int32(x[6])*int32(y[6])
		odd += int32(x[1])*int32(y[1]) + int32(x[3])*int32(y[3]) + int32(x[5])*int32(y[5]) + int32(x[7])*int32(y[7])
	}
	for ; i < len(a); i++ {
		even += int32(a[i]) * int32(b[i])
	}
	return even + odd
}
