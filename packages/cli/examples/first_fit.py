"""An allocator for `placement --allocator 'exec:python3 first_fit.py'`; see docs/research/plug-ins.md.

Heaviest value first, each takes the first of its allowed registers that is free wherever the value is live.
"""

import collections
import json
import sys

STACK, REMAT = -1, -2
ANY_SLOT = -1
REMATERIALISABLE = 2


def place(request):
    problem, liveness, weights = (request[name]["data"] for name in ("problem", "liveness", "weights"))
    homes = [REMAT if traits & REMATERIALISABLE else STACK for traits in problem["valueTraits"]]
    starts = liveness["valueRangeStart"]
    # By unit: registers overlap where they share one. A set of points is an integer, with a bit for each.
    taken = collections.defaultdict(int)
    for value in sorted(range(len(homes)), key=lambda value: -weights["valueWeight"][value]):
        ranges = range(starts[value], starts[value + 1])
        points = sum((1 << liveness["rangeTo"][index]) - (1 << liveness["rangeFrom"][index]) for index in ranges)
        for register in request["masks"][value]:
            units = request["units"][register]
            if not any(taken[unit] & points for unit in units):
                for unit in units:
                    taken[unit] |= points
                homes[value] = register
                break
    return homes


def placement(homes):
    """One segment for each value, from instruction 0."""
    count = len(homes)
    columns = {
        "valueSegmentStart": list(range(count + 1)),
        "segmentFrom": [0] * count,
        "segmentPlace": homes,
        "valueSlot": [ANY_SLOT] * count,
    }
    return {"contract": "Placement", "version": 1, "data": columns}


for line in sys.stdin:
    print(json.dumps(placement(place(json.loads(line)))), flush=True)
