package store

// slots is a hash table with open addressing, whose length is a power of two. A search starts at hash >> 1.
type slots []slot

type slot struct {
	hash uint32
	code int32 // plus one; 0 is an empty slot
}

func (s slots) at(i uint32) *slot { return &s[i&uint32(len(s)-1)] }

func (s slots) doubled() slots {
	larger := make(slots, 2*len(s))
	for _, old := range s {
		if old.code == 0 {
			continue
		}
		i := old.hash >> 1
		for larger.at(i).code != 0 {
			i++
		}
		*larger.at(i) = old
	}
	return larger
}
