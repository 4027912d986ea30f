package memory

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"time"
)

// packStructs writes of each struct the fields that differ from the one before, by their
// numbers, then 0. A field is a string, an int, an int64, a float64, a bool, a []string, a
// time, or a struct of those.
func packStructs[T any](w *packer, structs []*T) {
	var s, before T
	fields, old := packedFields(&s), packedFields(&before)
	w.Number(len(structs))
	for _, next := range structs {
		before, s = s, *next
		for i, field := range fields {
			if !reflect.DeepEqual(field.Addr().Interface(), old[i].Addr().Interface()) {
				w.Number(i + 1)
				w.field(field)
			}
		}
		w.Number(0)
	}
}

// unpackStructs reads what [packStructs] wrote.
func unpackStructs[T any](r *unpacker) []*T {
	const newTextsEach = 3 // a guess: an id, a content and a time
	n := r.Number()
	r.known = slices.Grow(r.known, n*newTextsEach)
	var s T
	fields := packedFields(&s)
	all, structs := make([]T, n), make([]*T, n)
	for pos := range all {
		for i := r.Number(); i > 0; i = r.Number() {
			r.field(fields[i-1])
		}
		all[pos], structs[pos] = s, &all[pos]
	}
	return structs
}

// packedFields returns the fields of a struct, with those of the structs in it.
func packedFields[T any](s *T) []reflect.Value { return fieldsOf(reflect.ValueOf(s).Elem()) }

func fieldsOf(v reflect.Value) (fields []reflect.Value) {
	for _, field := range v.Fields() {
		if field.Kind() == reflect.Struct && field.Type() != reflect.TypeFor[time.Time]() {
			fields = append(fields, fieldsOf(field)...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

func (w *packer) field(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		w.Text(v.String())
	case reflect.Int, reflect.Int64:
		w.Number(int(v.Int()))
	case reflect.Float64:
		w.Buf = binary.AppendUvarint(w.Buf, math.Float64bits(v.Float()))
	case reflect.Bool: // that it differs says it all
	case reflect.Slice:
		w.Number(v.Len())
		for _, element := range v.Seq2() {
			w.Text(element.String())
		}
	default:
		at, _ := v.Interface().(time.Time).MarshalBinary() // fails only for a zone that JSON could not have stored
		w.Text(string(at))
	}
}

func (r *unpacker) field(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(r.Text())
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(r.Number()))
	case reflect.Float64:
		v.SetFloat(math.Float64frombits(r.uvarint()))
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Slice:
		var list []string
		if n := r.Number(); n > 0 {
			list = make([]string, n)
		}
		for i := range list {
			list[i] = r.Text()
		}
		*v.Addr().Interface().(*[]string) = list
	default:
		_ = v.Addr().Interface().(*time.Time).UnmarshalBinary([]byte(r.Text()))
	}
}
