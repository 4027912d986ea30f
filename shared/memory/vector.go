package memory

import "math"

// Vector is an embedding squeezed to one signed byte a dimension. The zero
// Vector is none.
type Vector struct {
	Model  string  `json:"model"`
	Values []byte  `json:"values"` // each an int8
	Scale  float32 `json:"scale"`  // makes Values a unit vector
}

// NewVector quantises what an embedding model returned.
func NewVector(model string, values []float32) Vector {
	var peak, sum float64
	for _, v := range values {
		peak = max(peak, math.Abs(float64(v)))
	}
	vec := Vector{Model: model, Values: make([]byte, len(values))}
	if peak == 0 {
		return vec
	}
	for i, v := range values {
		q := math.Round(float64(v) / peak * math.MaxInt8)
		vec.Values[i] = byte(int8(q))
		sum += q * q
	}
	vec.Scale = float32(1 / math.Sqrt(sum))
	return vec
}

// cosine returns the similarity of two vectors, and false if they do not come
// from the same model.
func (v Vector) cosine(w Vector) (float64, bool) {
	if v.Model == "" || v.Model != w.Model || len(v.Values) != len(w.Values) {
		return 0, false
	}
	var dot int32
	for i, x := range v.Values {
		dot += int32(int8(x)) * int32(int8(w.Values[i]))
	}
	return float64(dot) * float64(v.Scale*w.Scale), true
}

// Embedding is the vector of a fact's content. It is dropped when the content
// changes.
type Embedding struct {
	FactID string `json:"factId"`
	Vector
}
