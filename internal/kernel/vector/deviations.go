package vector

// MostRows is the most rows that Deviate takes.
const MostRows = 64

// Scale says how to read one row of a series.
type Scale struct {
	Units   [Columns]float64
	Share   float64 // of the total, which is what the row is expected to hold
	Follows float64 // 1 if its deviation is multiplied with that of the row before, and otherwise 0
}

// Deviations describes each column of a series of rows.
type Deviations struct {
	Values, Running     [MostRows][Columns]float64 // Running is the total up to each row
	Squares, Neighbours [Columns]float64           // sums of the deviations' squares and products
}

// Deviate takes every stride-th row, one for each scale. Every path rounds alike.
func (p *Path) Deviate(out *Deviations, rows []Fixed, stride int, scales []Scale) {
	_, _ = out.Values[len(scales)-1], rows[(len(scales)-1)*stride]
	p.deviate(out, rows, stride, scales)
}

func deviatePortable(out *Deviations, rows []Fixed, stride int, scales []Scale) {
	for column := range Columns {
		var total, squares, neighbours, previous float64
		for r := range scales {
			value := scales[r].Units[column] * rows[r*stride].At(column) // exact, since a unit is a power of two
			total += value
			out.Values[r][column], out.Running[r][column] = value, total
		}
		for r := range scales {
			// The conversions keep the compiler from fusing a product with a sum.
			deviation := out.Values[r][column] - float64(scales[r].Share*total)
			squares += float64(deviation * deviation)
			neighbours += float64(scales[r].Follows * deviation * previous)
			previous = deviation
		}
		out.Squares[column], out.Neighbours[column] = squares, neighbours
	}
}
