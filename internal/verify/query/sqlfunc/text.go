package sqlfunc

import (
	"fmt"
	"regexp"
	"strings"

	"pubcheck/internal/data/record"
	printed "pubcheck/internal/verify/number"
	"pubcheck/internal/verify/query/store"
)

func textFunctions() []*Function {
	return []*Function{
		{Name: "number", Call: readNumber, parameters: []parameter{text("text")}},
		{Name: "regexp", Call: matches, parameters: []parameter{text("pattern"), text("text")}},
	}
}

func readNumber(env *Env, arguments []store.Value) (store.Value, error) {
	if arguments[0].IsNumber() {
		return arguments[0], nil
	}
	text := strings.TrimSpace(arguments[0].Text)
	if value, ok := printed.Parse(text, env.Units); ok {
		n, _ := printed.At(text, 0, env.Units)
		if unit, lacks := printed.UndeclaredUnit(text, n, env.Units); lacks {
			return store.Value{}, fmt.Errorf("number: %s is in %s", record.Quote(text), unit.Lacks())
		}
		return store.FloatValue(value), nil
	}
	value, spelling := store.Read(arguments[0].Text)
	if spelling == store.Word {
		return store.Value{}, nil
	}
	return value, nil
}

// matches is regexp(pattern, text), which SQLite also calls for text REGEXP pattern.
func matches(env *Env, arguments []store.Value) (store.Value, error) {
	const stepsToCompile = 200
	pattern, subject := arguments[0].String(), arguments[1].String()
	steps := int64(len(subject))
	if env.pattern == nil || env.pattern.String() != pattern {
		compiled, err := regexp.Compile(arguments[0].Owned().String())
		if err != nil {
			return store.Value{}, fmt.Errorf("regexp: %w", err)
		}
		env.pattern, steps = compiled, steps+stepsToCompile
	}
	return store.TruthValue(env.pattern.MatchString(subject)), env.Meter.Work(steps / 4)
}

// OnText makes a function of one text. It remembers recent results, since a join asks for the same ones many times.
// Make one for each statement.
func OnText(name string, convert func(string) string) *Function {
	const rememberedBytes, bytesPerEntry = 16 << 20, 64
	known, size := map[string]string{}, 0
	call := func(_ *Env, arguments []store.Value) (store.Value, error) {
		converted, found := known[arguments[0].String()]
		if !found {
			text := arguments[0].Owned().String()
			size += 2*len(text) + bytesPerEntry
			if size > rememberedBytes {
				clear(known)
				size = 0
			}
			converted = convert(text)
			known[text] = converted
		}
		return store.TextValue(converted), nil
	}
	return &Function{Name: name, Call: call, parameters: []parameter{text("text")}}
}
