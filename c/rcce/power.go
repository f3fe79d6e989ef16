package rcce

// #include "ue.h"
// #include "RCCE_lib.h"
import "C"

import (
	"github.com/gorcce/gorcce/chip"
	"github.com/gorcce/gorcce/internal/base/fault"
	"github.com/gorcce/gorcce/internal/hw/mesh"
	"github.com/gorcce/gorcce/internal/hw/timing"
)

//export gorccePowerDomain
func gorccePowerDomain(at C.gorcce_site) C.int { return C.int(caller(at).Core().Domain()) }

func (u *UE) neededRequest(r *C.RCCE_REQUEST) error {
	if r == nil {
		return u.refuse(fault.ValUndefined, "the request is NULL")
	}
	return nil
}

//export gorcceIsetPower
func gorcceIsetPower(at C.gorcce_site, divider C.int, r *C.RCCE_REQUEST, newDivider, newLevel *C.int) C.int {
	return ask("RCCE_iset_power", at, func(u *UE) error {
		if err := u.neededRequest(r); err != nil {
			return err
		}
		core := u.Core()
		from := core.Power()
		to, err := core.StartPower(int(divider))
		if err != nil {
			return err
		}
		*r = C.RCCE_REQUEST{
			old_voltage_level: C.int(from.Level), old_frequency_divider: C.int(from.Divider),
			new_voltage_level: C.int(to.Level), new_frequency_divider: C.int(to.Divider),
			start_cycle: C.longlong(C.double(core.Now()/timing.Nanosecond) * *own(u, &C.RC_REFCLOCKGHZ)),
		}
		store(newDivider, r.new_frequency_divider)
		store(newLevel, r.new_voltage_level)
		return nil
	})
}

//export gorcceWaitPower
func gorcceWaitPower(at C.gorcce_site, r *C.RCCE_REQUEST) C.int {
	return ask("RCCE_wait_power", at, func(u *UE) error {
		if err := u.neededRequest(r); err != nil {
			return err
		}
		err := u.Core().FinishPower(r.release != 0)
		if err == nil {
			r.release = 1
		}
		return err
	})
}

//export gorcceSetDivider
func gorcceSetDivider(at C.gorcce_site, divider C.int, newDivider *C.int) C.int {
	return ask("RCCE_set_frequency_divider", at, func(u *UE) error {
		set, err := u.Core().SetDivider(int(divider))
		if err == nil {
			store(newDivider, C.int(set))
		}
		return err
	})
}

// gorcceTileDivider returns 0 if there is no such tile.
//
//export gorcceTileDivider
func gorcceTileDivider(at C.gorcce_site, tile C.int) (divider C.int) {
	ask("print_dividers", at, func(u *UE) error {
		grid := u.Core().Spec().Mesh
		if core := int(tile) * mesh.CoresPerTile; core < grid.Cores() {
			u.Core().Sync()
			divider = C.int(u.Chip().Model().Power(grid.Domain(chip.CoreID(core))).Divider)
		}
		return nil
	})
	return divider
}
