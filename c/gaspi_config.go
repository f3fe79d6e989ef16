package main

// #include "gaspi_bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gorcce/gorcce/internal/lib/pgas"
)

// configured is what the next gaspi_proc_init will use.
var configured = struct {
	sync.Mutex
	config C.gaspi_config_t
}{config: defaultConfig()}

func defaultConfig() C.gaspi_config_t {
	config := C.gaspi_config_t{network: C.GASPI_ETHERNET, passive_queue_size_max: 1024, build_infrastructure: C.GASPI_TOPOLOGY_STATIC}
	config.dev_config.network_type = config.network
	_ = completeConfig(&config) // the defaults are in range
	return config
}

func configuration() C.gaspi_config_t {
	configured.Lock()
	defer configured.Unlock()
	return configured.config
}

func limitsOf(c *C.gaspi_config_t) pgas.Config {
	return pgas.Config{
		Threads: true, // a C program does not say
		Queues:  int(c.queue_num), QueueDepth: int(c.queue_size_max), Segments: int(c.segment_max), Groups: int(c.group_max),
		Notifications: int(c.notification_num), ListLength: int(c.rw_list_elem_max), TransferSize: bounded(c.transfer_size_max),
		PassiveSize: int(c.passive_transfer_size_max), AllreduceSize: max(bounded(c.allreduce_buf_size), 8*int(c.allreduce_elem_max)),
	}
}

func completeConfig(c *C.gaspi_config_t) error {
	c.allreduce_elem_max = cmp.Or(c.allreduce_elem_max, 255)
	l := limitsOf(c)
	err := l.Complete()
	c.queue_num, c.queue_size_max = C.gaspi_uint(l.Queues), C.gaspi_uint(l.QueueDepth)
	c.segment_max, c.group_max = C.gaspi_number_t(l.Segments), C.gaspi_number_t(l.Groups)
	c.notification_num, c.rw_list_elem_max = C.gaspi_number_t(l.Notifications), C.gaspi_number_t(l.ListLength)
	c.transfer_size_max, c.allreduce_buf_size = C.gaspi_size_t(l.TransferSize), C.gaspi_size_t(l.AllreduceSize)
	c.passive_transfer_size_max = C.gaspi_number_t(l.PassiveSize)
	return err
}

//export gorcceGaspiConfigGet
func gorcceGaspiConfigGet(config *C.gaspi_config_t) C.int {
	if config == nil {
		return C.GASPI_ERR_NULLPTR
	}
	*config = configuration()
	return C.GASPI_SUCCESS
}

//export gorcceGaspiConfigSet
func gorcceGaspiConfigSet(config *C.gaspi_config_t) C.int {
	if gaspi.Load() != nil {
		return C.GASPI_ERR_INITED
	}
	if err := completeConfig(config); err != nil {
		fmt.Fprintln(os.Stderr, "rcce: gaspi_config_set:", err)
		return C.GASPI_ERR_CONFIG
	}
	configured.Lock()
	defer configured.Unlock()
	configured.config = *config
	return C.GASPI_SUCCESS
}

//export gorcceGaspiQueueMax
func gorcceGaspiQueueMax() C.int { return pgas.MaxQueues }

//export gorcceGaspiQueues
func gorcceGaspiQueues(count *C.gaspi_number_t) C.int {
	if count == nil {
		return C.GASPI_ERR_NULLPTR
	}
	*count = configuration().queue_num
	if p := gaspi.Load(); p != nil {
		*count = C.gaspi_number_t(p.Queues())
	}
	return C.GASPI_SUCCESS
}

// counting says that the statistics' level is above 0.
var counting atomic.Bool

//export gorcceGaspiStatisticLevel
func gorcceGaspiStatisticLevel(level C.gaspi_number_t) C.int {
	counting.Store(level > 0)
	return C.GASPI_SUCCESS
}

// tally counts what has been posted.
func tally(rank int, way pgas.Direction, list []pgas.Transfer, n *pgas.Notification) {
	p := gaspi.Load()
	if p == nil {
		return
	}
	transfers, bytes, notified := C.COUNT_WRITES, C.COUNT_BYTES_WRITTEN, rank
	if way == pgas.Read {
		transfers, bytes, notified = C.COUNT_READS, C.COUNT_BYTES_READ, p.Rank()
	}
	for _, t := range list {
		p.counters[transfers][rank].Add(1)
		p.counters[bytes][rank].Add(uint64(t.Size))
	}
	if n != nil {
		p.counters[C.COUNT_NOTIFICATIONS][notified].Add(1)
	}
}

func (p *gaspiProcess) counter(c *pgas.Call, counter C.gaspi_statistic_counter_t) ([]atomic.Uint64, error) {
	if counter >= C.COUNTERS {
		return nil, c.Errorf(pgas.ErrCount, "there is no counter %d; use 0 to %d", counter, C.COUNTERS-1)
	}
	return p.counters[counter], nil
}

//export gorcceGaspiStatistic
func gorcceGaspiStatistic(from C.gorcce_origin, counter C.gaspi_statistic_counter_t, rank C.gaspi_number_t, value *C.ulong) C.int {
	p := gaspi.Load()
	return gaspiAsk(from, 0, value, func(c *pgas.Call) (uint64, error) {
		byRank, err := p.counter(c, counter)
		if err = cmp.Or(err, c.CheckRank(int(rank))); err != nil {
			return 0, err
		}
		return byRank[rank].Load(), nil
	})
}

//export gorcceGaspiStatisticReset
func gorcceGaspiStatisticReset(from C.gorcce_origin, counter C.gaspi_statistic_counter_t) C.int {
	p := gaspi.Load()
	return gaspiCall(from, 0, func(c *pgas.Call) error {
		byRank, err := p.counter(c, counter)
		for rank := range byRank {
			byRank[rank].Store(0)
		}
		return err
	})
}
