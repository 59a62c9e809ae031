package queuing

import (
	"fmt"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"vcspec/kit"
)

const urgencyAnnotation = "volcano.sh/scheduling-priority"

// PodArgs is what verbs say about a pod. What is nil is left as it is.
type PodArgs struct {
	Pod         string
	Priority    *int32
	Urgency     *string
	Labels      map[string]string
	Affinity    map[string]string
	Tolerations *int
	HasHints    *bool `json:"has_hints"`
	ScaledDown  bool  `json:"scaled_down"`
	Claimed     bool
}

// NewPod makes the pod that a case calls args.Pod.
func NewPod(args PodArgs) *v1.Pod {
	pod := &v1.Pod{Spec: v1.PodSpec{SchedulerName: SchedulerName, Priority: args.Priority}}
	pod.Namespace, pod.Name = kit.Split(args.Pod)
	pod.UID = types.UID(args.Pod)
	pod.Spec.Containers = requesting("2")
	if args.HasHints != nil && !*args.HasHints {
		pod.Spec.SchedulerName = unhintedName
	}
	if len(args.Affinity) > 0 {
		// A term that no pod meets, and then two that mean the same. A queue must look past the
		// first, read the assigned pod's namespace, and move the pod only once.
		addNamespace(pod.Namespace)
		matching := func(key, value string) *metav1.LabelSelector {
			return &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}
		}
		selector, own := &metav1.LabelSelector{MatchLabels: args.Affinity}, matching(v1.LabelMetadataName, pod.Namespace)
		pod.Spec.Affinity = &v1.Affinity{PodAffinity: &v1.PodAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []v1.PodAffinityTerm{
				{LabelSelector: matching("vcspec.test/absent", "true"), TopologyKey: v1.LabelHostname},
				{LabelSelector: selector, NamespaceSelector: own, TopologyKey: v1.LabelHostname},
				{LabelSelector: selector, NamespaceSelector: own, TopologyKey: v1.LabelTopologyZone},
			},
		}}
	}
	return Changed(pod, args)
}

// Changed is a copy of the pod with the changes in args.
func Changed(old *v1.Pod, args PodArgs) *v1.Pod {
	pod := old.DeepCopy()
	if len(args.Labels) > 0 {
		pod.Labels = args.Labels
	} else if args.Labels != nil {
		pod.Labels = nil // the API server makes no difference between empty and absent
	}
	if args.Urgency != nil {
		pod.Annotations = map[string]string{urgencyAnnotation: *args.Urgency}
	}
	if args.Tolerations != nil {
		pod.Spec.Tolerations = nil
		for index := range *args.Tolerations {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, v1.Toleration{Key: fmt.Sprint("taint-", index)})
		}
	}
	if args.ScaledDown {
		pod.Spec.Containers = requesting("1")
	}
	if args.Claimed {
		pod.Status.ResourceClaimStatuses = []v1.PodResourceClaimStatus{{Name: "device"}}
	}
	return pod
}

func requesting(cpu string) []v1.Container {
	return []v1.Container{{Resources: v1.ResourceRequirements{Requests: v1.ResourceList{v1.ResourceCPU: resource.MustParse(cpu)}}}}
}

// stored is the pod after a write, with all that changes beside what a scheduler goes by.
func stored(pod *v1.Pod) *v1.Pod {
	pod.Generation++
	pod.Status.ObservedGeneration = pod.Generation
	pod.ResourceVersion = fmt.Sprint(pod.Generation)
	pod.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "writer-" + pod.ResourceVersion}}
	pod.Finalizers = []string{"vcspec.test/" + pod.ResourceVersion}
	return pod
}
