package store

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/files/unwrap"
)

// readParquet reads the kept columns side by side, and leaves the others on the disk.
func (l *loader) readParquet(file *unwrap.Parquet) error {
	if file.Rows > l.table.maxBytes-l.table.bytes {
		return ErrTooLarge
	}
	fields := make([]*field, len(file.Columns))
	for i, column := range file.Columns {
		var origins []string
		for _, name := range slices.Backward(column.Path) {
			origins = append(origins, named(name))
		}
		f, err := l.field(strings.Join(column.Path, "_"), strings.Join(origins, " in "))
		if err != nil {
			return err
		}
		fields[i] = f
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range fields {
		if f.Kept && slices.Index(fields, f) == i {
			group.Go(func() error { return l.readParquetColumn(file, i, f) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	l.labelled.look(l.table.Rows, int(file.Rows), func(int) bool { return l.table.Rows+int(file.Rows) <= rowsSearched })
	return l.endRows(int(file.Rows))
}

func (l *loader) readParquetColumn(file *unwrap.Parquet, column int, f *field) error {
	row := l.table.Rows
	return file.Read(column, func(run []unwrap.Value) error {
		before := f.bytes
		for i := range run {
			if err := f.put(row+i, parquetValue(&run[i])); err != nil {
				return err
			}
		}
		row += len(run)
		if l.table.bytes+l.unsettled.Add(f.bytes-before) > l.table.maxBytes {
			return ErrTooLarge
		}
		return l.ctx.Err()
	})
}

func parquetValue(value *unwrap.Value) Value {
	switch value.Kind {
	case unwrap.Null:
		return Value{}
	case unwrap.Bool, unwrap.Int:
		return IntValue(value.Int)
	case unwrap.Float:
		return FloatValue(value.Float)
	case unwrap.Number:
		return jsonNumber(value.Text)
	}
	return Borrow(value.Text)
}
