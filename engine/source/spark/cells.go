package spark

import (
	"fmt"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"joinery/engine/source"
)

func addRows(sink source.Sink, batch arrow.RecordBatch, zone *time.Location) error {
	for i := range int(batch.NumRows()) {
		row := make([]any, batch.NumCols())
		for j, column := range batch.Columns() {
			row[j] = cell(column, i, zone)
		}
		if err := sink.Add(row); err != nil {
			return err
		}
	}
	return nil
}

// cell converts one value to a type that source.Rows holds.
func cell(column arrow.Array, i int, zone *time.Location) any {
	if column.IsNull(i) || column.DataType().ID() == arrow.NULL {
		return nil
	}
	switch column := column.(type) {
	case *array.Boolean:
		return column.Value(i)
	case *array.Int8, *array.Int16, *array.Int32, *array.Int64:
		return source.Whole(column.ValueStr(i))
	case *array.Float32:
		return source.Float(float64(column.Value(i)), 32)
	case *array.Float64:
		return source.Float(column.Value(i), 64)
	case *array.Decimal128:
		return source.Decimal(column.Value(i).BigInt(), int(column.DataType().(*arrow.Decimal128Type).Scale))
	case *array.Timestamp:
		declared := column.DataType().(*arrow.TimestampType)
		moment := column.Value(i).ToTime(declared.Unit)
		if declared.TimeZone == "" {
			return strings.TrimSuffix(moment.Format(time.RFC3339Nano), "Z")
		}
		return source.Instant(moment, zone)
	case *array.Duration:
		return fmt.Sprintf("PT%sS", source.Float(float64(column.Value(i))/1e6, 64))
	case *array.MonthInterval:
		return fmt.Sprintf("P%dM", column.Value(i))
	case *array.Binary:
		return fmt.Sprintf(`\x%x`, column.Value(i))
	case *array.Struct:
		object := source.Object{}
		for j, field := range column.DataType().(*arrow.StructType).Fields() {
			object = append(object, source.Member{Name: field.Name, Value: cell(column.Field(j), i, zone)})
		}
		return object
	case *array.Map:
		object := source.Object{}
		for j, end := column.ValueOffsets(i); j < end; j++ {
			key, value := cell(column.Keys(), int(j), zone), cell(column.Items(), int(j), zone)
			object = append(object, source.Member{Name: source.Text(key), Value: value})
		}
		return object
	case array.ListLike:
		list := []any{}
		for j, end := column.ValueOffsets(i); j < end; j++ {
			list = append(list, cell(column.ListValues(), int(j), zone))
		}
		return list
	}
	return strings.Clone(column.ValueStr(i))
}
