name: gone
title: A pod whose node is deleted stays bound, and is not placed on another
covers: [SCHED-NODE-GONE]
steps:
  - add_node: first
  - submit_pod: web
  - advance: 1s
  - remove_node: first
  - add_node: second
  - advance: 1s
  - expect: {load: {first: 1, second: 0}, binds: {web: 1}}
---
name: returns-full
title: A node that is deleted and comes back still counts the pods bound to it
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: box
  - submit_pod: resident
  - advance: 1s
  - expect: {bound: [resident]}
  - remove_node: box
  - submit_pod: newcomer
  - advance: 1s
  - add_node: box#2
  - advance: 5s
  - expect: {bound: [resident], unbound: [newcomer]}
---
name: returns-emptied
title: A node whose pod was deleted while it was away comes back empty
covers: [SCHED-NODE-RETURNS]
steps:
  - add_node: box
  - submit_pod: resident
  - advance: 1s
  - remove_node: box
  - submit_pod: newcomer
  - remove_pod: resident
  - add_node: box#2
  - advance: 5s
  - expect: {bound: [newcomer], load: {box#2: 1}, attempts: {resident: 1}}
---
name: returns-larger
title: A node that comes back larger takes a pod that its predecessor could not
covers: [SCHED-NODE-RETURNS]
steps:
  - add_node: box
  - remove_node: box
  - add_node: {node: box#2, cpu: 2}
  - submit_pod: {pod: large, cpu: 2}
  - advance: 1s
  - expect: {bound: [large]}
---
name: returns-smaller
title: A node that comes back smaller takes only what it now has room for
covers: [SCHED-NO-OVERCOMMIT]
steps:
  - add_node: {node: box, cpu: 2}
  - remove_node: box
  - submit_pod: {pod: large, cpu: 2}
  - add_node: box#2
  - submit_pod: small
  - advance: 5s
  - expect: {bound: [small], unbound: [large]}
---
name: grows
title: A pod that waits is bound once its node has grown
covers: [SCHED-BIND]
steps:
  - add_node: box
  - submit_pod: first
  - advance: 1s
  - submit_pod: second
  - advance: 500ms
  - expect: {unbound: [second]}
  - edit_node: {node: box, cpu: 2}
  - expect: {bound: [first, second], within: 20s}
---
name: growth-wakes
title: A node that grows wakes a parked pod
covers: [SCHED-WAKE]
steps:
  - name_rejector: large
  - add_node: box
  - submit_pod: {pod: large, cpu: 2}
  - advance: 15s
  - edit_node: {node: box, cpu: 2}
  - advance: 100ms
  - expect: {bound: [large]}
---
name: shrinks
title: A node that shrinks keeps its pods, and takes no other until it has room again
covers: [SCHED-NODE-RESIZED]
steps:
  - add_node: {node: box, cpu: 3}
  - submit_pod: first
  - submit_pod: second
  - advance: 1s
  - edit_node: {node: box, cpu: 1}
  - advance: 2s
  - remove_pod: first
  - submit_pod: third
  - advance: 1s
  - expect: {bound: [second], unbound: [third]}
  - remove_pod: third
  - remove_pod: second
  - submit_pod: fourth
  - advance: 1s
  - expect: {bound: [fourth]}
---
name: shrinks-during-attempt
title: The binder does not take a result for a node that has shrunk since the snapshot
covers: [SCHED-NODE-RESIZED]
steps:
  - add_node: {node: box, cpu: 2}
  - stall: {call: attempt, of: large}
  - submit_pod: {pod: large, cpu: 2}
  - edit_node: {node: box, cpu: 1}
  - mend: {call: attempt, of: large}
  - advance: 1s
  - expect: {unbound: [large], binds: {large: 0}}
  - submit_pod: small
  - advance: 100ms
  - expect: {bound: [small]}
---
name: news-of-any-node
title: Room that is freed shows on whichever node it is, in whatever order the nodes changed
covers: [SCHED-BIND]
steps:
  - add_node: first
  - submit_pod: a
  - advance: 1s
  - add_node: second
  - submit_pod: b
  - advance: 1s
  - add_node: third
  - submit_pod: c
  - advance: 1s
  - remove_pod: b
  - remove_pod: a
  - remove_pod: c
  - submit_pod: next-1..3
  - advance: 1s
  - expect: {load: {first: 1, second: 1, third: 1}}
  - edit_node: {node: first, cpu: 2}
  - edit_node: {node: second, cpu: 2}
  - edit_node: {node: third, cpu: 2}
  - edit_node: {node: second, cpu: 3}
  - edit_node: {node: first, cpu: 3}
  - submit_pod: more-1..5
  - advance: 1s
  - expect: {load: {first: 3, second: 3, third: 2}}
---
name: bind-on-a-quiet-node
title: A bind shows in the next snapshot, although another node changed last
covers: [SCHED-CONFLICT]
steps:
  - add_node: {node: large, cpu: 2}
  - add_node: small
  - stall: {call: bind, of: first}
  - submit_pod: {pod: first, cpu: 2}
  - advance: 100ms
  - submit_pod: {pod: second, cpu: 2}
  - advance: 100ms
  - expect: {attempts: {second: 1}, binds: {second: 0}}
---
name: freed-on-a-quiet-node
title: Room that is freed shows in the next snapshot, although another node changed last
covers: [SCHED-BIND]
steps:
  - add_node: {node: large, cpu: 2}
  - submit_pod: {pod: resident, cpu: 2}
  - advance: 1s
  - add_node: small
  - submit_pod: little
  - advance: 1s
  - submit_pod: {pod: too-big, cpu: 3}
  - advance: 500ms
  - remove_pod: resident
  - submit_pod: {pod: next, cpu: 2}
  - advance: 1s
  - expect: {bound: [next]}
---
name: many
title: Each of 150 nodes that come at once is in the next snapshot
covers: [SCHED-BIND]
steps:
  - add_node: {node: first, cpu: 2}
  - add_node: small-1..148
  - add_node: {node: last, cpu: 2}
  - advance: 1s
  - submit_pod: {pod: wide-1..2, cpu: 2}
  - advance: 1s
  - expect: {bound: [wide-1..2], in_flight: []}
---
name: swapped-while-quiet
title: A deleted node is out of the next snapshot, although another has taken its place in the count
covers: [SCHED-BIND, SCHED-TELLS]
steps:
  - add_node: {node: large, cpu: 2}
  - submit_pod: first
  - advance: 1s
  - remove_pod: first
  - remove_node: large
  - add_node: small
  - advance: 1s
  - submit_pod: {pod: wide, cpu: 2}
  - advance: 500ms
  - expect: {conditions: {wide: Unschedulable}, binds: {wide: 0}, attempts: {wide: 1}}
---
name: gone-while-quiet
title: A deleted node is out of the next snapshot, although no other node has changed
covers: [SCHED-BIND, SCHED-TELLS]
steps:
  - add_node: {node: large, cpu: 2}
  - add_node: small
  - submit_pod: {pod: huge, cpu: 3}
  - advance: 1s
  - remove_node: large
  - advance: 1s
  - submit_pod: {pod: wide, cpu: 2}
  - advance: 500ms
  - expect: {conditions: {wide: Unschedulable}, binds: {wide: 0}, in_flight: []}
