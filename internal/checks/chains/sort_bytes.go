package chains

// sortBytes is SortPlaces by counting, and reports false unless all values are whole and from 0 to
// 255, as those of discrete sites are.
func sortBytes(values []float64, order []int32) bool {
	var starts [257]int32
	for _, x := range values {
		if float64(uint8(int(x))) != x {
			return false
		}
		starts[int(x)+1]++
	}
	for value := range 256 {
		starts[value+1] += starts[value]
	}
	for place, x := range values {
		order[starts[int(x)]] = int32(place)
		starts[int(x)]++
	}
	return true
}
