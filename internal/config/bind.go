package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/text/suggest"
)

// binder is a type that reads itself from a node.
type binder interface {
	bind(node *yaml.Node, key string) error
}

// validator is a type with rules beyond its shape.
type validator interface{ validate() error }

// bind fills target from node; key names the node in messages. Scalars keep their spelling, so that
// a label 1.10 is not 1.1, and one value may stand where a list is expected.
func bind(node *yaml.Node, target reflect.Value, key string) error {
	if node.Kind == yaml.Null {
		return nil
	}
	if custom, ok := target.Addr().Interface().(binder); ok {
		return custom.bind(node, key)
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return bind(node, target.Elem(), key)
	case reflect.Struct:
		return bindStruct(node, target, key)
	case reflect.Slice:
		return bindList(node, target, key)
	case reflect.Map:
		return bindMap(node, target, key)
	case reflect.Float64:
		number, err := strconv.ParseFloat(node.Literal, 64)
		if err != nil {
			return yaml.ErrorAt(node.Line, "%s must be a number", key)
		}
		target.SetFloat(number)
	case reflect.Bool:
		if node.Kind != yaml.Bool {
			return yaml.ErrorAt(node.Line, "%s must be true or false", key)
		}
		target.SetBool(node.Literal == "true")
	default:
		if node.Kind >= yaml.List {
			return yaml.ErrorAt(node.Line, "%s must be text; quote it if it starts with { or [", key)
		}
		target.SetString(node.Text)
	}
	return nil
}

func bindList(node *yaml.Node, target reflect.Value, key string) error {
	items := []*yaml.Node{node}
	_, named := reflect.New(target.Type().Elem()).Interface().(namer)
	switch {
	case named && node.Kind != yaml.Mapping:
		return yaml.ErrorAt(node.Line, "%s must be a mapping of names (name: value)", key)
	case named || node.Kind == yaml.List:
		items = node.Items
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		element, elementKey := target.Index(i), key
		if named {
			element, elementKey = element.Addr().Interface().(namer).name(node.Keys[i]), node.Keys[i].Text
		}
		if item.Kind == yaml.Null {
			return yaml.ErrorAt(item.Line, "an entry of %s is empty; fill it in or remove it", key)
		}
		if err := bind(item, element, elementKey); err != nil {
			return err
		}
	}
	return nil
}

// namer is any Named: it takes its key and returns the place for its value.
type namer interface {
	name(key *yaml.Node) reflect.Value
}

func (n *Named[T]) name(key *yaml.Node) reflect.Value {
	n.Line, n.Name = key.Line, key.Text
	return reflect.ValueOf(&n.Value).Elem()
}

func bindMap(node *yaml.Node, target reflect.Value, key string) error {
	if node.Kind != yaml.Mapping {
		return yaml.ErrorAt(node.Line, "%s must be a mapping (name: value)", key)
	}
	target.Set(reflect.MakeMap(target.Type()))
	for i, name := range node.Keys {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := bind(node.Items[i], value, name.Text); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(name.Text), value)
	}
	return nil
}

// bindStruct follows the fields' yaml tags. A "required" field must not be blank, and the
// "shorthand" field takes a value that is not a mapping.
func bindStruct(node *yaml.Node, target reflect.Value, key string) error {
	var names, required []string
	fields := map[string]reflect.Value{}
	if line := target.FieldByName("Line"); line.IsValid() {
		line.SetInt(int64(node.Line))
	}
	for _, field := range reflect.VisibleFields(target.Type()) {
		value := target.FieldByIndex(field.Index)
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "" || name == "-" {
			continue
		}
		names, fields[name] = append(names, name), value
		if option == "required" {
			required = append(required, name)
		}
		if option == "shorthand" && node.Kind != yaml.Mapping {
			return bind(node, value, key)
		}
	}
	if node.Kind != yaml.Mapping {
		return yaml.ErrorAt(node.Line, "%s must be a mapping with keys such as %s", key, strings.Join(names, ", "))
	}
	for i, name := range node.Keys {
		if !slices.Contains(names, name.Text) {
			return yaml.ErrorAt(name.Line, "unknown key %q in %s%s", name.Text, key, suggest.Hint(name.Text, names))
		}
		if err := bind(node.Items[i], fields[name.Text], name.Text); err != nil {
			return err
		}
	}
	for _, name := range required {
		if value := fields[name]; value.Len() == 0 || strings.TrimSpace(value.String()) == "" {
			return yaml.ErrorAt(node.Line, "this entry of %s needs %q", key, name)
		}
	}
	if rules, ok := target.Addr().Interface().(validator); ok {
		if err := rules.validate(); err != nil {
			return yaml.ErrorAt(node.Line, "%v", err)
		}
	}
	return nil
}

func (c *Cells) bind(node *yaml.Node, key string) error {
	if node.Kind != yaml.Mapping {
		return bind(node, reflect.ValueOf(&c.All).Elem(), key)
	}
	if node.Flow && len(node.Items) == 1 && node.Items[0].Kind == yaml.Null {
		return yaml.ErrorAt(node.Line, "quote the template in %s: YAML reads {name} as a mapping", key)
	}
	return bindMap(node, reflect.ValueOf(&c.ByHeader).Elem(), key)
}
