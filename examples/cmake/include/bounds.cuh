#pragma once

__device__ inline bool in_bounds(int i, int n) { return i < n; }
