package report

import "pubcheck/internal/stats"

// cost counts one judge's rows and requests.
type cost struct {
	rows, errors, cached, truncated int
	inputTokens, outputTokens       float64

	requests              map[string]int32 // positions in the two lists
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
	if i, seen := c.requests[string(r.requestID)]; seen {
		c.batchSizes[i], c.latencies[i] = r.batchSize, r.latency
		return
	}
	if c.requests == nil {
		c.requests = map[string]int32{}
	}
	c.requests[string(r.requestID)] = int32(len(c.latencies))
	c.batchSizes, c.latencies = append(c.batchSizes, r.batchSize), append(c.latencies, r.latency)
}

func (c *cost) figures(judge string) object {
	return object{
		{"judge", judge},
		{"rows", count(c.rows)}, {"errors", count(c.errors)}, {"cachedRows", count(c.cached)}, {"truncatedRows", count(c.truncated)},
		{"requests", count(len(c.requests))}, {"inputTokens", count(c.inputTokens)}, {"outputTokens", count(c.outputTokens)},
		{"avgBatch", stats.Mean(c.batchSizes)},
		{"latencyP50", stats.Percentile(c.latencies, 50, stats.Linear)},
		{"latencyP95", stats.Percentile(c.latencies, 95, stats.Linear)},
	}
}
