package schema

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// A few lines of schema can ask for exponential work, so a value gets a number of steps, each of
// which applies one subschema.
const (
	baseSteps    = 200_000
	stepsPerByte = 100
)

func allowedSteps(size int) int64 { return baseSteps + stepsPerByte*int64(size) }

// effort counts v5's steps, as an extension that is added to every subschema. An extension cannot
// tell validations apart, so those that run at once pool their steps.
type effort struct {
	left    atomic.Int64
	mu      sync.Mutex
	running int
}

// grant adds the steps for one value, and returns the function that ends its validation.
func (e *effort) grant(size int) (done func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.running++
	if e.running == 1 {
		e.left.Store(0)
	}
	e.left.Add(allowedSteps(size))
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.running--
	}
}

// Compile implements jsonschema.ExtCompiler.
func (e *effort) Compile(jsonschema.CompilerContext, map[string]any) (jsonschema.ExtSchema, error) {
	return e, nil
}

// Validate implements jsonschema.ExtSchema. Only a panic stops v5.
func (e *effort) Validate(jsonschema.ValidationContext, any) error {
	if e.left.Add(-1) < 0 {
		panic(fmt.Sprintf("the schema takes more than the limit of %d steps and %d a byte; simplify its alternatives", baseSteps, stepsPerByte))
	}
	return nil
}
