package race

import (
	"bufio"
	"bytes"
	"fmt"
	"hash/maphash"
	"io"
	"math/rand/v2"
	"slices"

	"samptest/internal/input"
)

// Limits on what a pick holds. The stream itself may have any length.
const (
	maxPickPrompts = 5_000_000
	maxHeldBytes   = 512 << 20
)

// Picker selects one candidate for each prompt from JSONL.
type Picker struct {
	Rule   Rule // UR or SIR; the others cannot decide in one pass
	Beta   float64
	Fields Fields
	// LogWeight, if given, names a field that takes the place of reward/β.
	LogWeight string
	// RewardMax, if given, bounds all rewards, so that UR can settle a prompt early.
	RewardMax *float64
	// Live is for an input whose writer may wait for a choice. Otherwise nothing is written until it ends.
	Live bool
}

// picking is one pass over the candidates.
type picking struct {
	Picker
	random  *rand.Rand
	luck    luck
	seeds   [2]maphash.Seed
	numbers map[[2]uint64]int32 // by a hash of the id, which may be the whole prompt
	leaders []*[page]leader     // which grow without being copied
	bytes   int                 // of the lines held
	order   orderWatch
	settled []int32 // the prompts whose choice waits to be written
}

// leader is a prompt's best candidate so far.
type leader struct {
	score
	line      []byte
	isSettled bool
}

const page = 1 << 10

func (k *picking) leader(prompt int32) *leader { return &k.leaders[prompt/page][prompt%page] }

// Pick reads r, which errors call name, and writes each prompt's chosen line. Those that were
// settled early come first, and the rest in the order in which their prompts first appear.
func (p Picker) Pick(name string, r io.Reader, w io.Writer, random *rand.Rand) error {
	fields, out := p.Fields.list(), bufio.NewWriterSize(w, 1<<16)
	k := &picking{
		Picker: p, random: random, luck: urLuck,
		seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, numbers: map[[2]uint64]int32{},
	}
	if p.Rule == SIR {
		k.luck = sirLuck
	}
	if p.LogWeight != "" {
		fields[rewardField], k.Beta = field{[]string{p.LogWeight}, "--log-weight-field", true}, 1
	}
	if p.Live {
		r = bufio.NewReaderSize(beforeRead{r, func() error { return k.writeSettled(out) }}, 1<<20)
	}
	lines, row := input.NewLines(name, r), jsonRow{fields: fields[:correctField]}
	for lines.Next() {
		if err := row.parse(lines); err != nil {
			return err
		}
		if err := k.offer(&row, lines.Bytes()); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	for prompt := range int32(len(k.numbers)) {
		if !k.leader(prompt).isSettled {
			k.settled = append(k.settled, prompt)
		}
	}
	return k.writeSettled(out)
}

// beforeRead does its job whenever a read might have to wait. By then all the lines that have
// arrived have been checked.
type beforeRead struct {
	io.Reader
	job func() error
}

func (b beforeRead) Read(buffer []byte) (int, error) {
	if err := b.job(); err != nil {
		return 0, err
	}
	return b.Reader.Read(buffer)
}

func (k *picking) writeSettled(out *bufio.Writer) error {
	for _, prompt := range k.settled {
		best := k.leader(prompt)
		out.Write(best.line)
		out.WriteByte('\n')
		k.bytes, best.line = k.bytes-len(best.line), nil
	}
	k.settled = k.settled[:0]
	return out.Flush()
}

// offer lets a line's one candidate, or each in its list, compete.
func (k *picking) offer(row *jsonRow, line []byte) error {
	id, err := row.prompt()
	if err != nil {
		return err
	}
	rewards, err := row.rewards()
	if err != nil {
		return err
	}
	key := [2]uint64{maphash.Bytes(k.seeds[0], id), maphash.Bytes(k.seeds[1], id)}
	prompt, isKnown := k.numbers[key]
	if !isKnown {
		prompt = int32(len(k.numbers))
		if k.numbers[key] = prompt; prompt%page == 0 {
			k.leaders = append(k.leaders, new([page]leader))
		}
	}
	best, winner := k.leader(prompt), -1
	for i, reward := range rewards {
		next := score{reward, k.luck(k.random)}
		if !best.isSettled && (!isKnown && i == 0 || next.beats(best.score, k.Beta)) {
			best.score, winner = next, i
		}
		if k.RewardMax != nil {
			if err := k.settle(prompt, next); err != nil {
				return row.place.Wrap(err)
			}
		}
	}
	if winner < 0 {
		return nil
	}
	if row.isList() {
		line = withPicked(line, winner)
	}
	k.bytes, best.line = k.bytes+len(line)-len(best.line), bytes.Clone(line)
	if k.bytes > maxHeldBytes || len(k.numbers) > maxPickPrompts {
		return row.place.Errorf("the chosen lines pass the limit of %d prompts or %d MB; split the stream by prompt",
			maxPickPrompts, maxHeldBytes>>20)
	}
	return nil
}

// settle ends a prompt's race at the first score w/U that reaches the largest possible weight.
// That happens with a chance proportional to w, so the candidate is an exact draw from the target.
func (k *picking) settle(prompt int32, next score) error {
	if next.reward > *k.RewardMax {
		return fmt.Errorf("the reward %g is above --reward-max %g; give a bound that holds for every response", next.reward, *k.RewardMax)
	}
	if best := k.leader(prompt); !best.isSettled && next.beats(score{reward: *k.RewardMax}, k.Beta) {
		best.isSettled, k.settled = true, append(k.settled, prompt)
		k.order.restart(prompt)
		return nil
	}
	return k.order.add(prompt, next.reward)
}

// withPicked adds the position of the chosen candidate to the line that lists them all.
func withPicked(line []byte, position int) []byte {
	end := bytes.LastIndexByte(line, '}')
	return slices.Concat(line[:end], fmt.Appendf(nil, `,"picked":%d`, position), line[end:])
}
