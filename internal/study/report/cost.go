package report

import (
	"hash/maphash"

	"pubcheck/internal/verify/stats"
)

// cost counts one judge's rows and requests.
type cost struct {
	rows, errors, cached, truncated int
	inputTokens, outputTokens       float64

	// A request is known by 128 bits of hash, since a million ids would be most of the memory.
	seeds                 [2]maphash.Seed
	requests              map[[2]uint64]int32 // positions in the two lists
	batchSizes, latencies []float64
}

func (c *cost) add(r *row) {
	c.rows++
	c.errors += oneIf(r.failed)
	c.cached += oneIf(r.cached)
	c.truncated += oneIf(r.truncated)
	if r.cached {
		return // it still carries the fields of the request that was once made
	}
	c.inputTokens += r.inputTokens
	c.outputTokens += r.outputTokens
	if len(r.requestID) == 0 {
		return
	}
	if c.requests == nil {
		c.seeds, c.requests = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, map[[2]uint64]int32{}
	}
	id := [2]uint64{maphash.Bytes(c.seeds[0], r.requestID), maphash.Bytes(c.seeds[1], r.requestID)}
	if i, seen := c.requests[id]; seen {
		c.batchSizes[i], c.latencies[i] = r.batchSize, r.latency
		return
	}
	c.requests[id] = int32(len(c.latencies))
	c.batchSizes, c.latencies = append(c.batchSizes, r.batchSize), append(c.latencies, r.latency)
}

func (c *cost) figures(judge string) object {
	return object{
		{"judge", judge},
		{"rows", count(c.rows)}, {"errors", count(c.errors)}, {"cachedRows", count(c.cached)},
		{"truncatedRows", count(c.truncated)},
		{"requests", count(len(c.requests))}, {"inputTokens", count(c.inputTokens)},
		{"outputTokens", count(c.outputTokens)},
		{"avgBatch", stats.Mean(c.batchSizes)},
		{"latencyP50", stats.Percentile(c.latencies, 50, stats.Linear)},
		{"latencyP95", stats.Percentile(c.latencies, 95, stats.Linear)},
	}
}
