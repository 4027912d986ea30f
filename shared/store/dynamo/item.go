package dynamo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"petlore/shared/store/table"
)

const (
	attrPartition = "pk"
	attrSort      = "sk"
	attrVersion   = "rev"
	attrFormat    = "fmt"
	attrDue       = "due"
	attrExpires   = "ttl"
	attrData      = "data"
	attrCount     = "count"
	attrOp        = "op"

	typicalDataBytes = 512
	typicalFields    = 24
)

type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func textOf(v types.AttributeValue) string {
	if s, ok := v.(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func numberOf(v types.AttributeValue) (int64, bool) {
	n, ok := v.(*types.AttributeValueMemberN)
	if !ok {
		return 0, false
	}
	i, err := strconv.ParseInt(n.Value, 10, 64)
	return i, err == nil
}

func encodeKey(k table.Key) attributes {
	return attributes{attrPartition: text(k.Partition), attrSort: text(k.Sort)}
}

func encodeItem(it table.Item) (attributes, error) {
	dec := json.NewDecoder(bytes.NewReader(it.Data))
	dec.UseNumber()
	var value any
	if err := dec.Decode(&value); err != nil {
		return nil, fmt.Errorf("encode an item of %s: %w", it.Table, err)
	}
	attrs, data := encodeKey(it.Key), attributeOf(value)
	attrs[attrVersion] = text(it.Version)
	attrs[attrFormat] = number(table.Format)
	if fields, ok := data.(*types.AttributeValueMemberM); ok && it.Counter {
		attrs[attrCount], attrs[attrOp] = fields.Value[attrCount], text("")
	} else {
		attrs[attrData] = data
	}
	if it.Due != "" {
		attrs[attrDue] = text(it.Due)
	}
	if !it.Expires.IsZero() {
		attrs[attrExpires] = number(it.Expires.Unix())
	}
	return attrs, nil
}

func decodeItem(name table.Name, attrs attributes) (table.Item, error) {
	if format, _ := numberOf(attrs[attrFormat]); format > table.Format {
		return table.Item{}, fmt.Errorf("read %s: %w", name, table.ErrNewerFormat)
	}
	it := table.Item{
		Key:     table.Key{Table: name, Partition: textOf(attrs[attrPartition]), Sort: textOf(attrs[attrSort])},
		Version: textOf(attrs[attrVersion]),
		Due:     textOf(attrs[attrDue]),
	}
	if seconds, ok := numberOf(attrs[attrExpires]); ok {
		it.Expires = time.Unix(seconds, 0).UTC()
	}
	data := attrs[attrData]
	if count, ok := attrs[attrCount]; ok {
		data, it.Counter = &types.AttributeValueMemberM{Value: attributes{attrCount: count}}, true
	}
	var err error
	if it.Data, err = appendValue(make([]byte, 0, typicalDataBytes), data); err != nil {
		return table.Item{}, fmt.Errorf("read %s: %w", name, err)
	}
	return it, nil
}

// attributeOf turns a decoded JSON value into an attribute. Numbers stay text, so
// no digit is lost.
func attributeOf(value any) types.AttributeValue {
	switch v := value.(type) {
	case string:
		return text(v)
	case json.Number:
		return &types.AttributeValueMemberN{Value: string(v)}
	case bool:
		return &types.AttributeValueMemberBOOL{Value: v}
	case []any:
		list := make([]types.AttributeValue, len(v))
		for i, element := range v {
			list[i] = attributeOf(element)
		}
		return &types.AttributeValueMemberL{Value: list}
	case map[string]any:
		fields := make(attributes, len(v))
		for name, field := range v {
			fields[name] = attributeOf(field)
		}
		return &types.AttributeValueMemberM{Value: fields}
	default:
		return &types.AttributeValueMemberNULL{Value: true}
	}
}

// appendValue writes an attribute as JSON. It is the hot path of a cold start.
func appendValue(b []byte, value types.AttributeValue) ([]byte, error) {
	switch v := value.(type) {
	case *types.AttributeValueMemberS:
		return appendQuoted(b, v.Value), nil
	case *types.AttributeValueMemberN:
		return append(b, v.Value...), nil
	case *types.AttributeValueMemberBOOL:
		return strconv.AppendBool(b, v.Value), nil
	case *types.AttributeValueMemberNULL:
		return append(b, "null"...), nil
	case *types.AttributeValueMemberL:
		return appendList(b, v.Value)
	case *types.AttributeValueMemberM:
		return appendMap(b, v.Value)
	default:
		return nil, fmt.Errorf("an attribute of type %T has no JSON form", value)
	}
}

func appendList(b []byte, list []types.AttributeValue) (_ []byte, err error) {
	b = append(b, '[')
	for i, v := range list {
		if i > 0 {
			b = append(b, ',')
		}
		if b, err = appendValue(b, v); err != nil {
			return nil, err
		}
	}
	return append(b, ']'), nil
}

// appendMap sorts the fields, so that one item always reads as the same bytes.
func appendMap(b []byte, fields attributes) (_ []byte, err error) {
	names := make([]string, 0, typicalFields)
	for name := range fields {
		names = append(names, name)
	}
	slices.Sort(names)
	b = append(b, '{')
	for i, name := range names {
		if i > 0 {
			b = append(b, ',')
		}
		if b, err = appendValue(append(appendQuoted(b, name), ':'), fields[name]); err != nil {
			return nil, err
		}
	}
	return append(b, '}'), nil
}

// appendQuoted leaves to encoding/json only the strings that need an escape.
func appendQuoted(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always encodes
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}
