package vector

import "math"

// A dense model needs products of a matrix of spins with a matrix of numbers. They are taken by the
// method of the four Russians: four spins pick a row of ready sums from a table. Rows are in fixed
// point, so that one addition of words serves two columns, and the order of additions does not matter.

// Columns is the number of columns in a Fixed, which fills a cache line.
const Columns = 16

// Fixed is a row of numbers in fixed point, with the even columns in the low halves of its words.
type Fixed [Columns / 2]int64

// Add adds to one column.
func (f *Fixed) Add(column int, x int32) { f[column/2&7] += int64(x) << (column & 1 * 32) }

// Pair gives columns 2k and 2k+1. It undoes any borrow by the first.
func (f *Fixed) Pair(k int) (even, odd int64) { return int64(int32(f[k])), (f[k] + 1<<31) >> 32 }

// At gives one column.
func (f *Fixed) At(column int) float64 {
	even, odd := f.Pair(column / 2)
	return float64([...]int64{even, odd}[column&1])
}

// SetPair sets columns 2k and 2k+1.
func (f *Fixed) SetPair(k int, even, odd int64) { f[k] = even + odd<<32 }

// UnitFor is a power of two in which numbers whose sizes add up to the total fit a column.
func UnitFor(total float64) float64 {
	_, exponent := math.Frexp(total)
	return math.Ldexp(1, exponent-30)
}

// quarter serves 16 spins. For each four of them, it holds the sum of their rows times each pattern of signs.
type quarter [4][16]Fixed

// SignedRows is a row for each spin of a word, or for its first few, ready to be summed with the spins as signs.
type SignedRows struct {
	quarters *[4]quarter // allocated alone, which aligns it to a cache line
	used     int
}

// Fill takes the rows.
func (s *SignedRows) Fill(rows []Fixed) {
	if s.quarters == nil {
		s.quarters = new([4]quarter)
	}
	s.used = (len(rows) + 15) / 16
	for t := range 4 * s.used {
		var own [4]Fixed
		copy(own[:], rows[min(4*t, len(rows)):])
		table := &s.quarters[t/4][t%4]
		for k := range own[0] {
			a, b, c, d := own[0][k]+own[1][k], own[0][k]-own[1][k], own[2][k]+own[3][k], own[2][k]-own[3][k]
			table[0][k], table[1][k], table[2][k], table[3][k] = -a-c, b-c, -b-c, a-c
			table[4][k], table[5][k], table[6][k], table[7][k] = -a+d, b+d, -b+d, a+d
			table[8][k], table[9][k], table[10][k], table[11][k] = -a-d, b-d, -b-d, a-d
			table[12][k], table[13][k], table[14][k], table[15][k] = -a+c, b+c, -b+c, a+c
		}
	}
}

// AddSigned adds the rows, each times its spin in a word, to one sum for each word.
func (p *Path) AddSigned(sums []Fixed, words []uint64, rows *SignedRows) {
	if len(words) > 0 && rows.used > 0 {
		p.addSigned(sums[:len(words)], words, rows.quarters[:rows.used])
	}
}

func addSignedPortable(sums []Fixed, words []uint64, quarters []quarter) {
	for i, word := range words {
		sum := &sums[i]
		for q := range quarters {
			tables := &quarters[q]
			a, b, c, d := &tables[0][word&15], &tables[1][word>>4&15], &tables[2][word>>8&15], &tables[3][word>>12&15]
			sum[0], sum[1] = sum[0]+(a[0]+b[0]+c[0]+d[0]), sum[1]+(a[1]+b[1]+c[1]+d[1])
			sum[2], sum[3] = sum[2]+(a[2]+b[2]+c[2]+d[2]), sum[3]+(a[3]+b[3]+c[3]+d[3])
			sum[4], sum[5] = sum[4]+(a[4]+b[4]+c[4]+d[4]), sum[5]+(a[5]+b[5]+c[5]+d[5])
			sum[6], sum[7] = sum[6]+(a[6]+b[6]+c[6]+d[6]), sum[7]+(a[7]+b[7]+c[7]+d[7])
			word >>= 16
		}
	}
}
