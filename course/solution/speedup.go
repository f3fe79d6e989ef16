package solution

import "github.com/gorcce/gorcce/rcce"

// Pairs sends the stars in one message. Row i has i pairs, so it deals the rows out like cards.
func Pairs(ue *rcce.UE, stars [][2]float64) (int, error) {
	if err := rcce.Bcast(ue.World(), stars, 0); err != nil {
		return 0, err
	}
	count := []int{0}
	for i := ue.Rank(); i < len(stars); i += ue.Size() {
		for j := range i {
			dx, dy := stars[i][0]-stars[j][0], stars[i][1]-stars[j][1]
			if dx*dx+dy*dy < 1 {
				count[0]++
			}
		}
	}
	err := rcce.Allreduce(ue.World(), count, count, rcce.Sum)
	return count[0], err
}
