kernel void k(global uint *a, global uint *o, int n, int fault) {
    int i = get_global_id(0);
    if (i >= n) return;
#include "faults.h"
}
