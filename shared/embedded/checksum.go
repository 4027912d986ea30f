package embedded

import (
	"embed"
	"hash/crc32"
	"io/fs"
)

// Checksum returns sum updated with the text of every file.
func Checksum(sum uint32, folders ...embed.FS) uint32 {
	for _, files := range folders {
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error { // embedded files are always there
			if !entry.IsDir() {
				sum = crc32.Update(sum, crc32.IEEETable, []byte(File(files, name)))
			}
			return nil
		})
	}
	return sum
}
