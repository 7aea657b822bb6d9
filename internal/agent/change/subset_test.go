package change

import (
	"math"
	"slices"
	"testing"

	"samptest/internal/rng"
)

func TestSubsetsAreUniformAndSumTheirCounts(t *testing.T) {
	const n, draws = 150, 4000
	random, episodes := rng.Seed(1).Rand(), make([][]count, n)
	for i := range episodes {
		episodes[i] = []count{{0, 1}, {1 + random.Int32N(3), 1 + random.Int32N(40)}}
	}
	planes := slice(episodes)
	for _, size := range []int{7, 50, 75} {
		chosen, sums, times := make(subset, (n+63)/64), make([][together]int, 4), make([]float64, n)
		for range draws {
			chosen.draw(size, n, random)
			want := make([]int, 4)
			for i := range episodes {
				if chosen[i/64]>>(i%64)&1 == 1 {
					times[i]++
					(&table{episodes: episodes}).addTo(want, i)
				}
			}
			var byWord [][together]uint64
			for _, word := range chosen {
				byWord = append(byWord, [together]uint64{word, word, word, word})
			}
			sum(byWord, planes, sums)
			for counter, total := range want {
				if sums[counter] != [together]int{total, total, total, total} || want[0] != size {
					t.Fatalf("%d episodes sum to %v, want %v", size, sums, want)
				}
			}
		}
		share := float64(size) / n
		if worst := max(slices.Max(times)-draws*share, draws*share-slices.Min(times)); worst > 5.5*math.Sqrt(draws*share*(1-share)) {
			t.Errorf("among %d, an episode is chosen %g times too often or too seldom", size, worst)
		}
	}
}

func TestDealsKeepTasksAndFavourNoEpisode(t *testing.T) {
	// Thirty tasks of 1 + 2 episodes, one of 10 + 5, and three of 2 episodes that one log alone ran.
	var old, recent []int32
	for task := range int32(30) {
		old, recent = append(old, task+1), append(recent, task+1, task+1)
	}
	old, recent = append(old, slices.Repeat([]int32{31}, 10)...), append(recent, slices.Repeat([]int32{31}, 5)...)
	tasks := slices.Concat(old, []int32{32, 32, 33, 33}, recent, []int32{34, 34})
	const deals = 3000
	l, chosen, times, random := newDesign(tasks, len(old)+4, 34).dealer(), make(subset, 2), make([]float64, len(tasks)), rng.Seed(1).Rand()
	for range deals {
		l.deal(chosen, random)
		var got [35]int
		for i, episode := range l.order {
			bit := int(chosen[i/64] >> (i % 64) & 1)
			got[tasks[episode]] += bit
			times[episode] += float64(bit)
		}
		if slices.Min(got[1:31]) != 2 || slices.Max(got[1:31]) != 2 || got[31] != 5 || got[32]+got[33]+got[34] != 2 || slices.Max(got[32:]) != 2 {
			t.Fatalf("dealt %v", got)
		}
	}
	for episode, task := range tasks {
		if share := float64(1+oneIf(task <= 30)) / 3; math.Abs(times[episode]-deals*share) > 5*math.Sqrt(deals*2.0/9) {
			t.Errorf("episode %d of task %d was chosen %g times", episode, task, times[episode])
		}
	}
}
