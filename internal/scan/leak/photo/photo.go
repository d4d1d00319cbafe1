// Package photo finds the GPS position that a camera or a phone wrote into a photograph.
package photo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

const kind = "GPS position in a photograph"

// Detector returns the detector of positions. JPEG, HEIC, WebP, PNG and TIFF files all hold Exif
// data in the layout of TIFF, so it is found by that header, wherever it lies.
func Detector() detect.Detector {
	return detect.Detector{
		Triggers: slices.Concat(
			detect.On(detectExif, "ii*\x00", "mm\x00*"),
			detect.On(detectXMP, ":gpslatitude", ":gpslongitude"),
		),
	}
}

// From the Exif standard. A directory is a count and its entries: tag, type, count, and a value or its offset.
const (
	tagGPSDirectory = 0x8825
	tagLatitude     = 2
	tagLongitude    = 4

	headerSize     = 8
	entrySize      = 12
	entryValue     = 8
	mostEntries    = 256
	coordinateSize = 24 // degrees, minutes and seconds, each a numerator and a denominator of four bytes
)

// exif is the bytes from a TIFF header on.
type exif struct {
	data  []byte
	order binary.ByteOrder
}

func detectExif(t *detect.Text, from, _ int) {
	// Its offsets are those of the stored bytes, some of which read as escapes.
	start := t.Decoded.Start(from)
	e := exif{t.Source[start:], binary.LittleEndian}
	if len(e.data) < headerSize {
		return
	}
	if e.data[0] == 'M' {
		e.order = binary.BigEndian
	}
	gps := e.lookUp(e.order.Uint32(e.data[len("II*\x00"):]), tagGPSDirectory)
	latitudeAt, longitudeAt := e.lookUp(gps, tagLatitude), e.lookUp(gps, tagLongitude)
	latitude, longitude := e.degrees(latitudeAt), e.degrees(longitudeAt)
	if latitude == 0 && longitude == 0 { // a camera without a fix writes zeros
		return
	}
	// The two lie side by side. In a file where they do not, only the first is marked.
	first, last := int(min(latitudeAt, longitudeAt)), int(max(latitudeAt, longitudeAt))
	if last+coordinateSize > len(e.data) || last-first > 2*coordinateSize {
		last = first
	}
	if first == 0 || first+coordinateSize > len(e.data) {
		return
	}
	t.Stored = append(t.Stored, detect.Match{
		Rule: detect.Position, Kind: kind, Value: fmt.Sprintf("%.6f,%.6f", latitude, longitude),
		At: start + first, From: start + first, To: start + last + coordinateSize,
	})
}

// bytesAt gives nothing for an offset that is absent or lies outside the data.
func (e exif) bytesAt(offset uint32, length int) []byte {
	if offset == 0 || uint64(offset)+uint64(length) > uint64(len(e.data)) {
		return nil
	}
	return e.data[offset:][:length]
}

// lookUp gives the offset that a directory holds under a tag, or 0.
func (e exif) lookUp(directory uint32, tag uint16) uint32 {
	const countSize = 2
	count := e.bytesAt(directory, countSize)
	if count == nil {
		return 0
	}
	for i := range uint32(min(e.order.Uint16(count), mostEntries)) {
		entry := e.bytesAt(directory+countSize+i*entrySize, entrySize)
		if entry != nil && e.order.Uint16(entry) == tag {
			return e.order.Uint32(entry[entryValue:])
		}
	}
	return 0
}

func (e exif) degrees(offset uint32) float64 {
	const fractionSize, minutes = 8, 60
	degrees, unit := 0.0, 1.0
	for rest := e.bytesAt(offset, coordinateSize); len(rest) > 0; rest = rest[fractionSize:] {
		if denominator := e.order.Uint32(rest[fractionSize/2:]); denominator != 0 {
			degrees += float64(e.order.Uint32(rest)) / float64(denominator) / unit
		}
		unit *= minutes
	}
	return degrees
}

var (
	beforeCoordinate = ascii.Of("=\"'>: \x00")
	inCoordinate     = ascii.Digit.With("+-.,/ NSEW")
)

// detectXMP finds the same as text, as editors and drones write it.
func detectXMP(t *detect.Text, _, nameEnd int) {
	from := t.Skip(nameEnd, beforeCoordinate)
	value := bytes.TrimRight(t.Bytes[from:t.Skip(from, inCoordinate)], " ")
	if from > nameEnd && bytes.ContainsAny(value, "23456789") && bytes.ContainsAny(value, ".,") {
		t.Report(detect.Position, kind, from, from+len(value))
	}
}
