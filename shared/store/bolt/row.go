package bolt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"time"

	"petlore/shared/store/table"
)

// A row is an item as stored. Its header is binary, so that reading it never
// parses Data:
//
//	checksum(4) format(1) counter(1) expires(8) len(4) version len(4) due data
//
// The checksum covers the key too. bbolt has none of its own for data.
type row struct{ table.Item }

const (
	checksumSize = 4
	lengthSize   = 4
	timeSize     = 8
	headerSize   = checksumSize + 2 + timeSize + 2*lengthSize
)

// damagedRow names a row by its key, which holds only ids and dates.
func damagedRow(key table.Key) error {
	return fmt.Errorf("%w: %s %.100q %.100q", table.ErrDamagedRow, key.Table, key.Partition, key.Sort)
}

func (r row) encode(key []byte) []byte {
	var counter byte
	if r.Counter {
		counter = 1
	}
	b := make([]byte, checksumSize, headerSize+len(r.Version)+len(r.Due)+len(r.Data))
	b = append(b, table.Format, counter)
	b = appendTime(b, r.Expires)
	b = appendText(b, r.Version)
	b = appendText(b, r.Due)
	b = append(b, r.Data...)
	binary.BigEndian.PutUint32(b, checksum(key, b))
	return b
}

// decodeRow copies what it returns out of value. Of a damaged row it returns the key.
func decodeRow(name table.Name, key, value []byte) (row, error) {
	if !intact(key, value) {
		at := decodeKey(name, key)
		return row{table.Item{Key: at}}, damagedRow(at)
	}
	b := value[checksumSize:]
	if b[0] > table.Format {
		return row{}, table.ErrNewerFormat
	}
	r := row{table.Item{Counter: b[1] == 1}}
	r.Key = decodeKey(name, key)
	r.Expires, b = cutTime(b[2:])
	r.Version, b = cutText(b)
	r.Due, b = cutText(b)
	r.Data = bytes.Clone(b)
	return r, nil
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value[checksumSize:])
}

func intact(key, value []byte) bool {
	return len(value) >= headerSize && binary.BigEndian.Uint32(value) == checksum(key, value)
}

func rowKey(partition, sort string) []byte {
	return append(appendText(nil, partition), sort...)
}

func decodeKey(name table.Name, key []byte) table.Key {
	if len(key) < lengthSize || int64(binary.BigEndian.Uint32(key)) > int64(len(key)-lengthSize) { // it is damaged
		return table.Key{Table: name, Partition: string(key)}
	}
	partition, sort := cutText(key)
	return table.Key{Table: name, Partition: partition, Sort: string(sort)}
}

func dueKey(it table.Item) []byte {
	return rowKey(it.Partition, it.Due+"\x00"+it.Sort)
}

func expiryKey(it table.Item) []byte {
	b := append(appendTime(nil, it.Expires), it.Table+"\x00"...)
	return append(b, rowKey(it.Partition, it.Sort)...)
}

func decodeExpiryKey(b []byte) (time.Time, table.Key) {
	expires, b := cutTime(b)
	name, key, _ := bytes.Cut(b, []byte{0})
	return expires, decodeKey(table.Name(name), key)
}

func appendText(b []byte, s string) []byte {
	return append(binary.BigEndian.AppendUint32(b, uint32(len(s))), s...)
}

func cutText(b []byte) (string, []byte) {
	end := lengthSize + int(binary.BigEndian.Uint32(b))
	return string(b[lengthSize:end]), b[end:]
}

// Times count seconds from the zero Time, so that their bytes sort in order.
func appendTime(b []byte, t time.Time) []byte {
	return binary.BigEndian.AppendUint64(b, uint64(t.Unix()-time.Time{}.Unix()))
}

func cutTime(b []byte) (time.Time, []byte) {
	seconds := int64(binary.BigEndian.Uint64(b))
	return time.Unix(seconds+time.Time{}.Unix(), 0).UTC(), b[timeSize:]
}
