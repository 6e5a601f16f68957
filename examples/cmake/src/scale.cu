#include "bounds.cuh"

__global__ void scale(float *x, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in_bounds(i, n)) x[i] *= factor;
}
