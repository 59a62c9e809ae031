package main

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"

	agentapi "volcano.sh/volcano/pkg/agentscheduler/api"

	"vcspec/kit"
)

// keeper is a pre-binder that never fails, and keeps track of what it has prepared.
type keeper struct {
	probe *probe
	life  context.Context
}

func (k keeper) PreBind(_ context.Context, bind *agentapi.BindContext) error {
	k.change(k.probe.prepared.Insert, bind)
	return nil
}

func (k keeper) PreBindRollBack(_ context.Context, bind *agentapi.BindContext) {
	k.change(k.probe.prepared.Delete, bind)
}

func (k keeper) change(do func(...string) sets.Set[string], bind *agentapi.BindContext) {
	k.probe.Lock()
	defer k.probe.Unlock()
	if k.life.Err() == nil {
		do(string(bind.SchedCtx.Task.UID))
	}
}

// refuser is a pre-binder that fails when a case says so. It may run before the keeper or after.
type refuser keeper

func (r refuser) PreBind(_ context.Context, bind *agentapi.BindContext) error {
	task := bind.SchedCtx.Task
	if r.life.Err() != nil || r.probe.faults.Pass(r.life, "prebind", kit.Key(task.Namespace, task.Name)) != 0 {
		return errors.New("the case has this pre-bind step fail")
	}
	return nil
}

func (refuser) PreBindRollBack(context.Context, *agentapi.BindContext) {}
